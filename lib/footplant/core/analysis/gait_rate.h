#pragma once

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// About how many times too slow the gait is, if no body could walk or run at its pace: the sign of a wrong frame
/// rate. It is under 1 for a gait that is too quick, and exactly 1 for any that is plausible.
[[nodiscard]] double implausible_slowness(const Body& body, const Contacts& contacts);

}  // namespace footplant
