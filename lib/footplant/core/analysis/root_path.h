#pragma once

// Only a step can take up drift. Where there is none, or --root follow asks for it, the whole body goes with its feet.

#include "footplant/core/analysis/schedule.h"

namespace footplant {

/// Per unrolled frame, where the root should go.
struct RootPath {
    Path target;      ///< A shift along the ground that takes out drift, and the shake of the root.
    Signal firmness;  ///< How firmly the root keeps to that. It is about 1, and less in a long stance.
    Flags is_rigid;   ///< Whether it may not sway from that at all, since it carries a part that rests. May be empty.
};

/// Per unrolled frame, the move over still ground with which the root takes up `share` of the slip. Empty unless the
/// root follows the feet.
[[nodiscard]] std::vector<GroundTransform> following_moves(const SegmentAnalysis& segment, double share);

/// Per interval and over still ground, the slip that is left after those.
[[nodiscard]] Path slip_left(const SegmentAnalysis& segment);

[[nodiscard]] RootPath root_path(const SegmentAnalysis& segment, const Effort& effort);

}  // namespace footplant
