#include "footplant/motion/kinematics.h"

namespace footplant {

void place_joints(const Skeleton& skeleton, const Clip& clip, int frame, const std::vector<int>& joints,
                  std::vector<Placement>& pose, const Placement& world) {
    pose.resize(skeleton.joints.size());
    for (const int joint : joints) {
        const int parent = skeleton[joint].parent;
        pose[joint] = (parent == no_joint ? world : pose[parent]).child(clip.tracks[joint][frame]);
    }
}

std::vector<Vec3> world_path(const Skeleton& skeleton, const Clip& clip, int joint) {
    const std::vector<int> chain = skeleton.with_ancestors({joint});
    std::vector<Placement> pose;
    std::vector<Vec3> path(clip.times.size());
    for (int frame = 0; frame < clip.frames(); ++frame) {
        place_joints(skeleton, clip, frame, chain, pose);
        path[frame] = pose[joint].position;
    }
    return path;
}

}  // namespace footplant
