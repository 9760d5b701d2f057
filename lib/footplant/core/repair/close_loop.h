#pragma once

#include "footplant/core/repair/repairs.h"

namespace footplant {

/// The joints that `close_loops` needs loaded: all those of the character.
[[nodiscard]] std::vector<int> closed_joints(const BodyModel& model);

/// Adds to `repairs` what makes each of `cycles` end in its first pose and at its first velocity. One that is far from
/// that gets a warning instead. Each has at least three frames.
void close_loops(Repairs& repairs, const BodyModel& model, const Clip& clip, double dt,
                 const std::vector<FrameRange>& cycles);

}  // namespace footplant
