#pragma once

#include "footplant/core/analysis/segments.h"

namespace footplant {

/// Parts of a take, apart and in order, that cover `cuts`, and whose correction is whole in each of those: a loop
/// keeps its seam, and no clip jumps. Of `Segment::runs_on` it says nothing.
[[nodiscard]] std::vector<Segment> parts_of_cuts(std::vector<Cut> cuts, int frames);

}  // namespace footplant
