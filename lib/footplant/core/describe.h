#pragma once

// From what the stages found to what the report says.

#include "footplant/core/analysis/take.h"
#include "footplant/core/verify/measures.h"

namespace footplant {

/// A result with no takes. `warnings` come before the rig's own.
[[nodiscard]] Result describe_rig(const Rig& rig, std::vector<Warning> warnings = {});

/// What is known before any analysis: its name, rate and frames, and the joints of its feet.
[[nodiscard]] TakeResult describe_take(const Take& take);

/// Adds the kind of motion, the ground and the floor of each segment, and a warning for what deserves a look.
void describe_motion(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments);

/// Fills in `root_motion`.
void describe_root_motion(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments);

/// Adds what has been taken out of the root motion of `segment`.
void describe_removal(TakeResult& result, const Take& take, const SegmentAnalysis& segment);

/// Sets the contacts, the steps and the toe speeds as `written` has them, or if that is null the input, and measures
/// it. It has the corrections of the segments that `is_solved` marks.
MeasureAccumulator describe_contacts(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments,
                                     const Clip* written, const Flags& is_solved);

}  // namespace footplant
