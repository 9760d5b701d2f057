#pragma once

// Scripts for generated motion: where the hips go and where each foot stands. In metres and seconds, with Y up, for
// a body that faces +z and whose thigh and shin add up to 0.85.

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "footplant/core/motion/math.h"

namespace footplant::test {

inline constexpr double toe_height = 0.02;

struct FootState {
    Vec3 toe = Vec3::Zero();
    double yaw = 0;
    double pitch = 0;  ///< Positive with the heel raised.

    /// Without pitch and yaw the foot points along +z.
    [[nodiscard]] Quat rotation() const;
    [[nodiscard]] Vec3 ankle() const;
};

/// A time in which a toe is still.
struct Stance {
    double start = 0;
    double end = 0;
    FootState foot;
    double push_off = 0;  ///< The pitch that it gains in the last part of that time.

    [[nodiscard]] double heel_end() const;
};

struct Choreography {
    double seconds = 0;
    std::function<Vec3(double)> pelvis;
    std::array<std::vector<Stance>, 2> stances;  ///< Left, then right, in order of time.
    double clearance = 0.07;                     ///< Of a toe in the middle of its swing.
    /// If set, the pelvis is raised or lowered until the legs at their longest are this share of straight.
    std::optional<double> reach = 0.97;
    /// Added to the height of the pelvis and of swinging feet.
    std::function<double(double)> leap;
    /// If set, may change a foot at any time.
    std::function<void(int foot, double time, FootState&)> adjust;
    /// If set, where the left wrist is.
    std::function<Vec3(double)> left_hand;

    [[nodiscard]] FootState foot_at(int foot, double time) const;
};

struct Stride {
    double seconds = 6;
    double speed = 1.15;
    double period = 1.1;
    double stance = 0.58;  ///< The share of the period.
    double phase = 0.2;    ///< Of the left foot at time 0, as a share of the period.
    double heading = 0;    ///< Of the travel, from the way the body faces.
    /// The height of the ground at a distance along the way. Level if not set.
    std::function<double(double)> ground;
};

[[nodiscard]] Choreography walk(const Stride& stride = {});
[[nodiscard]] Choreography run(double stance_seconds = 0.16);
/// Both feet stay planted while the hips sway.
[[nodiscard]] Choreography stand(double seconds, double sway = 0.02);
/// A walk with a leap of `height` in it, in the air from `takeoff` to `landing`.
struct Leap {
    Choreography choreography;
    double takeoff = 0;
    double landing = 0;
};
[[nodiscard]] Leap walk_with_leap(double seconds, double height);

}  // namespace footplant::test
