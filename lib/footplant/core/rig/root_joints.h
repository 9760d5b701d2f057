#pragma once

#include <vector>

#include "footplant/core/rig/rig.h"
#include "footplant/core/rig/survey.h"

namespace footplant::rig {

/// Fills the pelvis, the root and the name of characters that have their legs and leg length.
/// Throws Error if the legs of one hang from no common joint.
void find_root_joints(const Survey& survey, Axis up, std::vector<Character>& characters);

}  // namespace footplant::rig
