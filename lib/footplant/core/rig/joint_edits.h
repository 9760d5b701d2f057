#pragma once

#include <vector>

#include "footplant/core/motion/edits.h"
#include "footplant/core/rig/body_model.h"

namespace footplant {

/// What is to change in some frames of a take. All that is per frame counts from the first of them.
struct Correction {
    FrameRange frames;
    std::vector<TrackEdit> turns;  ///< Of the joints of the limbs.
    Path shift;                    ///< Of the pelvis and its descendants, in the space of Body.
    /// A turn of the whole body, though not of its root, that comes after that.
    std::optional<RigidMotion> levelling;
    /// Per frame, a move of the whole character that comes last. Empty for none.
    std::vector<GroundTransform> transforms;
    RootParts extracted;  ///< In these, a root above the pelvis stays as the take starts, and the pelvis has the sway.
    bool poses_arms = false;
};

/// The changes to the joints of `clip` that make `corrections`. Detached feet and twist bones are moved too, and so is
/// a marker that follows a foot, or a posed hand, in this clip. Every change is within its joint's channels and limits.
[[nodiscard]] std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip,
                                                 const std::vector<Correction>& corrections);

}  // namespace footplant
