#pragma once

#include <vector>

#include "footplant/core/motion/clip.h"

namespace footplant {

/// A joint's frame in world space. The basis carries scale, and is mirrored under a negative one.
struct WorldTransform {
    Mat3 basis = Mat3::Identity();
    Vec3 position = Vec3::Zero();

    [[nodiscard]] Vec3 to_world(const Vec3& local) const { return position + basis * local; }
    [[nodiscard]] WorldTransform operator*(const WorldTransform& inner) const {
        return {basis * inner.basis, to_world(inner.position)};
    }
    [[nodiscard]] WorldTransform inverse() const {
        const Mat3 back = basis.inverse();
        return {back, -(back * position)};
    }
    [[nodiscard]] WorldTransform child(const Transform& local) const {
        return {basis * (local.rotation.toRotationMatrix() * local.scale.asDiagonal()), to_world(local.translation)};
    }
};

/// Places `joints` (sorted, and with all their ancestors) at `frame`. `pose` is indexed by joint and is resized to
/// the skeleton, so one vector serves a whole clip. Roots hang from `world`.
void forward_kinematics(const Skeleton& skeleton, const Clip& clip, int frame, const std::vector<int>& joints,
                        std::vector<WorldTransform>& pose, const WorldTransform& world = {});

/// The angle of a robot's hinge in radians, which goes on past a whole turn.
[[nodiscard]] std::vector<double> hinge_angles(const Skeleton& skeleton, const Clip& clip, int joint,
                                               FrameRange frames);

/// Per frame, the most radians by which any of a robot's `hinges` is past its limits.
[[nodiscard]] std::vector<double> past_limits(const Skeleton& skeleton, const Clip& clip,
                                              const std::vector<int>& hinges, FrameRange frames);

/// The world position of one joint at every frame.
[[nodiscard]] std::vector<Vec3> world_path(const Skeleton& skeleton, const Clip& clip, int joint);

}  // namespace footplant
