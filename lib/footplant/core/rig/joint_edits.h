#pragma once

#include <vector>

#include "footplant/core/motion/edits.h"
#include "footplant/core/rig/body_model.h"

namespace footplant {

/// What is to change in some frames of a take. All that is per frame counts from the first of them.
struct Correction {
    FrameRange frames;
    std::vector<TrackEdit> turns;  ///< Of the joints of the limbs.
    Path shift;                    ///< Of the pelvis and all that hangs from it, in the space of Body.
    /// A turn of the whole body, though not of its root, that comes after that.
    std::optional<RigidMotion> levelling;
    /// Per frame, a move of the whole character that comes last. Empty for none.
    std::vector<GroundTransform> transforms;
    RootParts extracted;  ///< In these, a root above the pelvis stays as the take starts, and the pelvis has the sway.
    bool poses_arms = false;
};

/// The changes to the joints of `clip` that make `corrections`. A foot that does not hang from its shin is moved too,
/// and so are twist bones, and a marker that keeps to a foot, or a posed hand, in this clip. Every change is one that
/// its joint can take.
[[nodiscard]] std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip,
                                                 const std::vector<Correction>& corrections);

}  // namespace footplant
