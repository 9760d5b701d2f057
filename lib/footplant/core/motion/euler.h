#pragma once

// Euler angles are in degrees, as files hold them, and are stored by axis (x, y, z) whatever their order.

#include <array>
#include <vector>

#include "footplant/core/motion/math.h"

namespace footplant {

/// The axes in the order in which they turn a vector: `xyz` is the matrix Rz * Ry * Rx. The names and values are those
/// of FBX's RotationOrder. A BVH lists its channels the other way round.
enum class EulerOrder { xyz, xzy, yzx, yxz, zxy, zyx };

inline constexpr std::array<std::array<int, 3>, 6> axes_by_order = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

/// The coordinates (0, 1 or 2) of the first, the middle and the last axis.
[[nodiscard]] constexpr std::array<int, 3> axes_of(EulerOrder order) {
    return axes_by_order[static_cast<std::size_t>(order)];
}

/// The order that turns about `first` first and about `last`, which must be another axis, last.
[[nodiscard]] constexpr EulerOrder euler_order(int first, int last) {
    const auto order = static_cast<EulerOrder>(2 * first);
    return axes_of(order)[2] == last ? order : static_cast<EulerOrder>(2 * first + 1);
}

[[nodiscard]] Quat from_euler(const Vec3& angles, EulerOrder order);

/// Of all the angles that give `rotation`, those nearest to `guide`: they may lie past 180 degrees, or on the far side
/// of gimbal lock. In the lock itself, the outer angles share the change equally.
[[nodiscard]] Vec3 nearest_euler(const Quat& rotation, EulerOrder order, const Vec3& guide);

/// std::atan2 of each point, in radians, but many times as fast and with the same bits on every system.
[[nodiscard]] std::vector<double> polar_angles(const std::vector<Eigen::Vector2d>& points);

/// `angle` plus the whole turns that bring it nearest to `guide`.
[[nodiscard]] double nearest_angle(double angle, double guide);

}  // namespace footplant
