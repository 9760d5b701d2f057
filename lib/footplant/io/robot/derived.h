#pragma once

// What a file derives from the pose goes with it. Each value gets the change of what it is derived from, so whatever
// else its maker did to it, such as smoothing, stays.

#include "footplant/io/robot/trajectory.h"

namespace footplant::robot {

/// A trajectory's pose in every frame, at one time.
struct Snapshot {
    std::vector<Signal> values;                      ///< By coordinate and frame.
    std::vector<std::vector<WorldTransform>> poses;  ///< By frame and joint. Only the root's, if no other is needed.
};

[[nodiscard]] Snapshot snapshot_of(const Trajectory& trajectory, const Model& model);

/// Throws Error unless the axis-angles of the legs say what their angles do.
void require_consistent(const Trajectory& trajectory, const Model& model);

/// Changes all that is derived as the pose has changed since `before`.
void update_derived(const Trajectory& trajectory, const Model& model, const Snapshot& before, double fps);

}  // namespace footplant::robot
