#pragma once

// Harm in words. The frames of a Harm count from the first of its segment, and those of a Warning from the take's.

#include "footplant/core/solve/solve.h"

namespace footplant {

/// For a solver that does not give way: one for each limit that it breaks, in a segment that begins at `start`.
[[nodiscard]] std::vector<Warning> warnings_of_breaches(const std::vector<Harm>& breaches, const Character& character,
                                                        int start);

/// What is left undone in some frames.
enum class Shortfall { heights, slide, everything };

/// For frames in which less is corrected because of `harm`.
[[nodiscard]] Warning warning_of_giving_way(const Harm& harm, const SegmentAnalysis& segment,
                                            const Character& character, Shortfall shortfall);

}  // namespace footplant
