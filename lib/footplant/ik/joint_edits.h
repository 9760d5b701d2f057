#pragma once

#include <vector>

#include "footplant/lock/targets.h"
#include "footplant/motion/edits.h"
#include "footplant/rig/figure.h"

namespace footplant {

/// What is to change in some frames of a take.
struct Correction {
    FrameRange frames;
    Targets targets;             ///< Counted from the first of `frames`, with their reach filled in.
    std::vector<Carry> carries;  ///< Per frame, a move of the whole character on top of that. Empty for none.
};

/// Poses the legs of `body`, the trace of `clip`, and gives the changes to its joints that make the same pose.
/// A foot that does not hang from its shin is moved too, and so is a marker that keeps to a foot in this clip.
[[nodiscard]] std::vector<TrackEdit> joint_edits(const Figure& figure, const Clip& clip, const Body& body,
                                                 const std::vector<Correction>& corrections);

}  // namespace footplant
