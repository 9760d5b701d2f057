#pragma once

// The leg chain of Daniel Holden, "Inverse Kinematics and Foot Locking": two bones, then the foot, then the toe.

#include "footplant/core/motion/body.h"

namespace footplant {

/// Where a leg should be, in world space.
struct LegGoal {
    Vec3 hip;
    Vec3 heel;
    Vec3 toe;
    double bend = 0;        ///< The change of the knee's angle: see Knee::change_for.
    double lowest_tip = 0;  ///< The height that the tip of the toe must keep.
};

/// The whole turn of each part, in world space, and the pose that they give.
struct LegTurns {
    Quat thigh;
    Quat shin;
    Quat foot;
    Quat toe;
    LegPose pose;
};

/// The soft limit of reach: a `wanted` distance eases into `limit` over `softness`, and never gets there.
[[nodiscard]] double soft_reach(double wanted, double limit, double softness);

/// Bends the knee about its side axis, swings the leg by the shortest arc so that the heel aims at its goal, turns
/// the foot from the way it lay so that the toe does, and lifts the tip of the toe if it must. No bone changes length.
[[nodiscard]] LegTurns turn_leg(const LegPose& pose, const LegGoal& goal);

}  // namespace footplant
