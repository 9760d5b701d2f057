#pragma once

#include <string>
#include <vector>

#include "footplant/core/rig/limb_pairs.h"

namespace footplant::rig {

/// What to tell someone in whose skeleton no legs were found: the likeliest limbs, as flags that a shell takes.
[[nodiscard]] std::string advice_on_legs(const Survey& survey, const std::vector<LimbPair>& pairs);

}  // namespace footplant::rig
