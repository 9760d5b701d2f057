#pragma once

#include <string>
#include <vector>

#include "footplant/core/analysis/context.h"
#include "footplant/options.h"

namespace footplant {

/// Fewer frames than this are a pose, not a motion.
inline constexpr int shortest_segment = 3;

/// A part of a take that is treated as a clip of its own.
struct Segment {
    FrameRange frames;
    Ends<bool> runs_on;  ///< The motion goes on past that end, with no cut: a range begins or ends in the midst of it.
    LoopMode loop_mode = LoopMode::automatic;  ///< What its cut says.
    Ends<bool> is_in_other_cut;                ///< Another cut plays across that end, or ends with it.
    Flags unknown;       ///< Per frame, whether the file has no pose for the legs. Empty for never.
    Flags unknown_arms;  ///< The same for the arms.
};

/// In order: the ranges, the cuts or all of the take, less a rest pose at frame 0 and split at teleports.
/// Throws Error, beginning with `place`, if the ranges do not fit. Adds a warning for what it splits or leaves out.
[[nodiscard]] std::vector<Segment> segments_of(const Body& take, const TakeOptions& options, const std::string& place,
                                               std::vector<Warning>& warnings);

}  // namespace footplant
