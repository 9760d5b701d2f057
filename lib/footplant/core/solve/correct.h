#pragma once

#include "footplant/core/analysis/segment_analysis.h"
#include "footplant/core/ik/joint_edits.h"

namespace footplant {

/// Solves a segment, and again with a looser hold wherever that did harm. Gives nothing if there is nothing to gain.
/// What fell short is added to `warnings`, in the take's frames.
[[nodiscard]] std::optional<Correction> correct(const SegmentAnalysis& segment, const SharedBody& take,
                                                const Character& character, const TakeOptions& options,
                                                std::vector<Warning>& warnings);

}  // namespace footplant
