#pragma once

#include "footplant/core/rig/rig.h"
#include "footplant/options.h"

namespace footplant {

/// The legs of a robot are the hinges that lead to its lowest shapes at zero angles, and those shapes are its soles.
/// Throws Error if it has no such legs, if one has a part that is not supported, or if `options` do not fit a robot.
[[nodiscard]] Rig find_robot_rig(const Skeleton& skeleton, const RigOptions& options);

}  // namespace footplant
