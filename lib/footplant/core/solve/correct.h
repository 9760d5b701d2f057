#pragma once

#include "footplant/core/rig/joint_edits.h"
#include "footplant/core/solve/solve.h"
#include "footplant/core/take.h"

namespace footplant {

struct CorrectedSegment {
    Correction correction;
    std::vector<Harm> slips;  ///< See Solution.
};

/// Solves a segment once, with the solver of the take. Where `effort` has no hold, the input's frame stays, but
/// a robot is still kept out of the floor and within its limits.
/// Gives nothing if there is nothing to gain.
[[nodiscard]] std::optional<CorrectedSegment> correct_segment(const Take& take, const SegmentAnalysis& segment,
                                                              const Bounds& bounds, const Effort& effort);

}  // namespace footplant
