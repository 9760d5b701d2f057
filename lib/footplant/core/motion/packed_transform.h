#pragma once

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/motion/packet.h"

namespace footplant {

/// A WorldTransform with a packet for each column, so that a kernel keeps it in registers.
struct PackedTransform {
    Packet x;
    Packet y;
    Packet z;
    Packet position;

    [[nodiscard]] static PackedTransform of(const WorldTransform& transform) {
        return {packet_of(transform.basis.col(0)), packet_of(transform.basis.col(1)), packet_of(transform.basis.col(2)),
                packet_of(transform.position)};
    }
    void store_basis(Mat3& basis) const {
        basis.col(0) = vector_of(x);
        basis.col(1) = vector_of(y);
        basis.col(2) = vector_of(z);
    }

    [[nodiscard]] Packet turned(const Vec3& local) const { return local.x() * x + (local.y() * y + local.z() * z); }
    [[nodiscard]] Packet to_world(const Vec3& local) const { return position + turned(local); }
    /// With `inner` applied before its basis.
    [[nodiscard]] PackedTransform times(const Mat3& inner) const {
        return {turned(inner.col(0)), turned(inner.col(1)), turned(inner.col(2)), position};
    }
    /// The same for a local rotation and scale.
    [[nodiscard]] PackedTransform times(const Quat& rotation, const Vec3& scale) const {
        const PackedTransform unscaled = times(rotation.toRotationMatrix());
        return {scale.x() * unscaled.x, scale.y() * unscaled.y, scale.z() * unscaled.z, position};
    }
};

}  // namespace footplant
