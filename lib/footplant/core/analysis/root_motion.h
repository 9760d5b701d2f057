// What a game would drive a character by: its way over the ground, its turn and its rise, without the sway of its body.
#pragma once

#include "footplant/core/analysis/segment_analysis.h"

namespace footplant {

/// For each of a segment's own frames, from the first of them.
struct RootMotion {
    Path travel;     ///< Horizontal. For a take in place, it is the way that its ground calls for.
    Signal heading;  ///< In radians about the up axis.
    Signal rise;
};

[[nodiscard]] RootMotion root_motion_of(const SegmentAnalysis& segment);

/// Sets the `removal` of each segment that has some of `parts`. Those that travel then stay where the first one starts.
void remove_root_motion(std::vector<SegmentAnalysis>& segments, const RootParts& parts);

}  // namespace footplant
