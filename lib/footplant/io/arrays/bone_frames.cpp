#include "footplant/io/arrays/bone_frames.h"

#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {
namespace {

/// A frame with X along `first`, and `second` in its XY plane. Both have unit length, or none.
Quat frame_along(const Vec3& first, const Vec3& second) {
    const Vec3 x = first.isZero() ? Vec3::UnitX() : first;
    const Mat3 basis = gram_schmidt(x, second);
    return Quat(basis.col(2).isZero() ? gram_schmidt(x, x.unitOrthogonal().cross(x)) : basis).normalized();
}

Vec3 way_between(const std::vector<Path>& paths, int from, int to, int frame) {
    return unit_or(paths[to][frame] - paths[from][frame], Vec3::Zero());
}

}  // namespace

BoneFrames::BoneFrames(const Skeleton& skeleton, const std::vector<Path>& paths) : bones_(skeleton.size()) {
    constexpr double least_sine = 0.3;
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        const int parent = bones_[joint].parent = skeleton[joint].parent;
        const Vec3 way = parent == no_joint ? Vec3::Zero() : way_between(paths, parent, joint, 0);
        if (way.isZero()) {
            continue;
        }
        if (Bone& bone = bones_[parent]; bone.aim == no_joint) {
            bone.aim = joint;
            bone.direction = way;
        } else if (bone.beside == no_joint && bone.direction.cross(way).norm() > least_sine) {
            bone.beside = joint;
            bone.rest = frame_along(bone.direction, way);
        }
    }
    const std::vector<std::vector<Quat>> swings = rotations(skeleton.all_joints(), paths);
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        Bone& bone = bones_[joint];
        Vec3 sum = Vec3::Zero();
        for (int frame = 0; frame < count(paths[joint]) && bone.parent != no_joint && bone.aim != no_joint; ++frame) {
            sum += swings[joint][frame].conjugate() *
                   way_between(paths, bone.parent, joint, frame).cross(way_between(paths, joint, bone.aim, frame));
        }
        bone.hinge = unit_or(sum, Vec3::Zero());
    }
}

std::vector<std::vector<Quat>> BoneFrames::rotations(const std::vector<int>& joints,
                                                     const std::vector<Path>& paths) const {
    // A limb that is bent by less than about this sine keeps the twist that it has from above.
    constexpr double nearly_straight = 0.3;
    std::vector<std::vector<Quat>> world(bones_.size());
    for (const int joint : joints) {
        const Bone& bone = bones_[joint];
        world[joint] = tabulate<Quat>(count(paths[joint]), [&](int frame) -> Quat {
            Quat above = bone.parent == no_joint ? Quat(Quat::Identity()) : world[bone.parent][frame];
            if (bone.aim == no_joint) {
                return above;
            }
            const Vec3 way = way_between(paths, joint, bone.aim, frame);
            if (bone.beside != no_joint) {
                return frame_along(way, way_between(paths, joint, bone.beside, frame)) * bone.rest.conjugate();
            }
            Quat swung = shortest_arc(above * bone.direction, way) * above;
            if (bone.hinge.isZero()) {
                return swung;
            }
            const Vec3 upper = way_between(paths, bone.parent, joint, frame);
            const Vec3 hinge = swung * bone.hinge;
            return shortest_arc(hinge, upper.cross(way) + nearly_straight * std::abs(upper.dot(way)) * hinge) * swung;
        });
    }
    return world;
}

}  // namespace footplant::arrays
