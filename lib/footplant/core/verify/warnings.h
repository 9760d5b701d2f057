#pragma once

// Violations in words. The frames of a Violation count from the first of its segment, and those of a Warning from the
// take's.

#include "footplant/core/solve/solve.h"

namespace footplant {

/// For a solver that does not keep the limits: one for each limit that it breaks, in a segment that begins at `start`.
[[nodiscard]] std::vector<Warning> warnings_of_violations(const std::vector<Violation>& violations,
                                                          const Character& character, int start);

/// What is left undone in some frames.
enum class Shortfall { heights, slide, everything };

/// For frames in which less is corrected because of `violation`.
[[nodiscard]] Warning warning_of_shortfall(const Violation& violation, const SegmentAnalysis& segment,
                                           const Character& character, Shortfall shortfall);

}  // namespace footplant
