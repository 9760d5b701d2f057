#pragma once

#include <vector>

#include "footplant/core/motion/edits.h"
#include "footplant/core/rig/body_model.h"
#include "footplant/core/solve/targets.h"

namespace footplant {

/// What is to change in some frames of a take.
struct Correction {
    FrameRange frames;
    Targets targets;  ///< Counted from the first of `frames`, with their reach filled in.
    std::vector<GroundTransform>
        transforms;  ///< Per frame, a move of the whole character on top of that. Empty for none.
    std::optional<RigidMotion>
        levelling;  ///< A turn of the whole body, though not of its root, that comes before those.
};

/// Poses the legs of `body`, which `clip` shows, and gives the changes to its joints that make the same pose.
/// A foot that does not hang from its shin is moved too, and so is a marker that keeps to a foot in this clip.
/// Every change is one that its joint can take.
[[nodiscard]] std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip, const Body& body,
                                                 const std::vector<Correction>& corrections);

}  // namespace footplant
