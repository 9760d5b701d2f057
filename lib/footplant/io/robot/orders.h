#pragma once

// Few files say in which order their quaternions and their joints are. The wrong one puts the stored bodies off the
// links, or makes the feet slide and tilt.

#include "footplant/io/robot/trajectory.h"

namespace footplant::robot {

/// Sets the `rotation_kind` and the `order` of `trajectory`, and adds both to the facts of `contents`. Throws Error if
/// they cannot be told, or if no order makes it a motion of `model`.
void find_orders(Trajectory& trajectory, const Model& model, QuaternionOrder given, arrays::Contents& contents);

}  // namespace footplant::robot
