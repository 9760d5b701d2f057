#include "footplant/core/motion/kinematics.h"

#include "footplant/core/motion/packed_transform.h"

namespace footplant {
namespace {

FOOTPLANT_KERNEL void place_joints(const Skeleton& skeleton, const Clip& clip, int frame,
                                   const std::vector<int>& joints, WorldTransform* pose, const WorldTransform& world) {
    PackedTransform last = PackedTransform::of(world);
    int last_joint = no_joint;
    const int soon = std::max(std::min(frame + 8, clip.frames() - 1), frame);
    for (const int joint : joints) {
        if (const int parent = skeleton[joint].parent; parent != last_joint) {
            last = PackedTransform::of(parent == no_joint ? world : pose[parent]);
        }
        const Track& track = clip.tracks[joint];
        prefetch(&track.rotation[soon]);
        last.position = last.to_world(track.translation[frame]);
        last = last.times(track.rotation[frame], track.scale[frame]);
        last_joint = joint;
        last.store_basis(pose[joint].basis);
        pose[joint].position = vector_of(last.position);
    }
}

}  // namespace

void forward_kinematics(const Skeleton& skeleton, const Clip& clip, int frame, const std::vector<int>& joints,
                        std::vector<WorldTransform>& pose, const WorldTransform& world) {
    pose.resize(skeleton.joints.size());
    place_joints(skeleton, clip, frame, joints, pose.data(), world);
}

std::vector<double> hinge_angles(const Skeleton& skeleton, const Clip& clip, int joint, FrameRange frames) {
    std::vector<double> angles;
    for (int frame = frames.start; frame < frames.end; ++frame) {
        const double angle = skeleton[joint].limits->x_angle_of(clip.tracks[joint].rotation[frame]);
        angles.push_back(radians(angles.empty() ? angle : nearest_angle(angle, degrees(angles.back()))));
    }
    return angles;
}

std::vector<double> past_limits(const Skeleton& skeleton, const Clip& clip, const std::vector<int>& hinges,
                                FrameRange frames) {
    std::vector<double> excess(frames.size());
    for (const int joint : hinges) {
        const RotationLimits& limits = *skeleton[joint].limits;
        const std::vector<double> angles = hinge_angles(skeleton, clip, joint, frames);
        for (int i = 0; i < frames.size(); ++i) {
            excess[i] =
                std::max({excess[i], radians(limits.low.x()) - angles[i], angles[i] - radians(limits.high.x())});
        }
    }
    return excess;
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
