#pragma once

#include "footplant/core/solve/direct_solver.h"

namespace footplant {

/// Solves a segment once, with the solver of the take. Where `effort` has no hold, the input's frame stays, but
/// a robot is still kept out of the floor and within its limits.
/// Gives nothing if there is nothing to gain.
[[nodiscard]] std::optional<CorrectedSegment> correct_segment(const Take& take, const SegmentAnalysis& segment,
                                                              const Bounds& bounds, const Effort& effort);

}  // namespace footplant
