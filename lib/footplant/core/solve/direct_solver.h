#pragma once

#include "footplant/core/analysis/take.h"
#include "footplant/core/rig/joint_edits.h"
#include "footplant/core/solve/solve.h"

namespace footplant {

struct CorrectedSegment {
    Correction correction;
    std::vector<Violation> slips;  ///< See Solution.
};

/// Makes a Problem of a segment, and solves it. `body` is the segment unrolled and over still ground, after the `moves`
/// with which its root follows its feet.
[[nodiscard]] CorrectedSegment solve_directly(const Take& take, const SegmentAnalysis& segment, const Body& body,
                                              const std::vector<GroundTransform>& moves, const Bounds& bounds,
                                              const Effort& effort);

}  // namespace footplant
