#include "footplant/core/motion/kinematics.h"

namespace footplant {

void forward_kinematics(const Skeleton& skeleton, const Clip& clip, int frame, const std::vector<int>& joints,
                        std::vector<WorldTransform>& pose, const WorldTransform& world) {
    pose.resize(skeleton.joints.size());
    for (const int joint : joints) {
        const int parent = skeleton[joint].parent;
        pose[joint] = (parent == no_joint ? world : pose[parent]).child(clip.tracks[joint][frame]);
    }
}

std::vector<Vec3> world_path(const Skeleton& skeleton, const Clip& clip, int joint) {
    const std::vector<int> chain = skeleton.with_ancestors({joint});
    std::vector<WorldTransform> pose;
    std::vector<Vec3> path(clip.times.size());
    for (int frame = 0; frame < clip.frames(); ++frame) {
        forward_kinematics(skeleton, clip, frame, chain, pose);
        path[frame] = pose[joint].position;
    }
    return path;
}

}  // namespace footplant
