#pragma once

#include <vector>

#include "footplant/rig/rig.h"
#include "footplant/rig/survey.h"

namespace footplant::rig {

/// Fills the pelvis, the root and the name of characters that have their legs and leg length.
/// Throws Error if the legs of one hang from no common joint.
void find_carriers(const Survey& survey, Axis up, std::vector<Character>& characters);

}  // namespace footplant::rig
