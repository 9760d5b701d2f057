#pragma once

#include <vector>

#include "footplant/core/motion/edits.h"
#include "footplant/core/rig/body_model.h"
#include "footplant/core/solve/targets.h"

namespace footplant {

/// What is to change in some frames of a take.
struct Correction {
    FrameRange frames;
    const Body* body = nullptr;  ///< Those frames of the input.
    Targets targets;             ///< Counted from the first of `frames`, with their reach filled in.
    /// Per frame, a move of the whole character on top of that. Empty for none.
    std::vector<GroundTransform> transforms;
    /// A turn of the whole body, though not of its root, that comes before those.
    std::optional<RigidMotion> levelling;
    bool stills_root = false;  ///< A root above the pelvis stays where the take starts, and the pelvis has the sway.
};

/// Poses the legs, and gives the changes to the joints of `clip` that make the same pose.
/// A foot that does not hang from its shin is moved too, and so is a marker that keeps to a foot in this clip.
/// Every change is one that its joint can take.
[[nodiscard]] std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip,
                                                 const std::vector<Correction>& corrections);

}  // namespace footplant
