#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <numbers>

namespace footplant {

using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
/// Not aligned, so that a program and the library agree on its layout whatever instructions each is compiled for.
using Quat = Eigen::Quaternion<double, Eigen::DontAlign>;

inline constexpr double pi = std::numbers::pi;

[[nodiscard]] constexpr double radians(double angle) {
    return angle * (pi / 180);
}

[[nodiscard]] constexpr double degrees(double angle) {
    return angle * (180 / pi);
}

[[nodiscard]] constexpr double square(double value) {
    return value * value;
}

/// `vector` at unit length, or `fallback` if it is too short to have a direction.
[[nodiscard]] inline Vec3 unit_or(const Vec3& vector, const Vec3& fallback) {
    constexpr double shortest = 1e-12;
    const double length = vector.norm();
    return length > shortest ? Vec3(vector / length) : fallback;
}

/// The shortest turn from the direction of `from` to that of `to`. It is none if either has no length, and about any
/// axis square to them if they are opposite.
[[nodiscard]] inline Quat shortest_arc(const Vec3& from, const Vec3& to) {
    constexpr double no_length = 1e-18;
    constexpr double opposite = 1e-12;
    const double lengths = std::sqrt(from.squaredNorm() * to.squaredNorm());
    if (lengths < no_length) {
        return Quat::Identity();
    }
    const double scalar = lengths + from.dot(to);
    const Vec3 axis = scalar > opposite * lengths ? Vec3(from.cross(to)) : Vec3(lengths * from.unitOrthogonal());
    return Quat(scalar, axis.x(), axis.y(), axis.z()).normalized();
}

}  // namespace footplant
