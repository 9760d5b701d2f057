#pragma once

// Positions have no rotations, so each joint is given a frame that turns with its bones. A joint's translation takes up
// the rest, which keeps every position exactly, and each frame's own bone lengths with it.

#include "footplant/core/motion/signal.h"
#include "footplant/core/motion/skeleton.h"

namespace footplant::arrays {

/// The frames of one sample. They are the world's axes in the first pose that it is made from.
class BoneFrames {
public:
    /// `paths` are by joint, at some frames from all over the sample.
    BoneFrames(const Skeleton& skeleton, const std::vector<Path>& paths);

    /// The world rotations of `joints`, which are sorted and include their ancestors, at each frame of `paths`.
    [[nodiscard]] std::vector<std::vector<Quat>> rotations(const std::vector<int>& joints,
                                                           const std::vector<Path>& paths) const;

private:
    struct Bone {
        int parent = no_joint;
        int aim = no_joint;            ///< The child that it points at, if it has any.
        int beside = no_joint;         ///< Another that is off that line, and fixes the twist.
        Quat rest = Quat::Identity();  ///< Of the triangle of those two.
        Vec3 direction = Vec3::UnitY();
        Vec3 hinge = Vec3::Zero();  ///< The axis about which it mostly bends, in its own frame.
    };

    std::vector<Bone> bones_;
};

}  // namespace footplant::arrays
