#pragma once

// How the ground seems to move under the feet. It is estimated from the feet that look to be resting, and once the
// contacts are decoded against that, fitted again to those that are planted.

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/features.h"
#include "footplant/options.h"

namespace footplant {

struct GroundOptions {
    double window = 1;                ///< s in which the ground and the hips are compared.
    double slowest = 0.12;            ///< m/s under which a ground is still.
    double least_stride = 0.35;       ///< m that the feet swing under a body in place, and that its ground travels.
    double steadiness = 0.7;          ///< The share of its speed that a steady ground has along one direction.
    double least_turn = radians(30);  ///< rad that a turning ground turns in all, and in two seconds.
    double steady_stray = 0.12;       ///< m that a ground may stray from a constant velocity, and be given one.
    double cycle_stray = 0.2;         ///< m, likewise in a cycle, which a game moves at one speed.
    double single_stride = 1.5;       ///< s. A shorter cycle has one velocity, however far its feet stray.
    double low = 0.1;                 ///< m over its support within which a toe may be locked.
    double least_share = -1.5;        ///< Of the pelvis's velocity, in the slip: a root at 0.4 of the right speed.
    double most_share = 0.6;          ///< A root at 2.5 times it. A share of 1 would be a skid.
    double agreement = 0.3;           ///< m/s from the slip at which a foot loses its weight in it.
    double smoothing = 0.1;           ///< s over which the drift is smooth.
    double typical_drift = 0.25;      ///< m/s, at most.
    double drift_spread = 3.2;        ///< Times its typical speed, past which drift is part of the move.
};

struct Ground {
    /// Per interval, at `centre`: how the ground passes under a body that runs in place. Empty if it is still.
    Path velocity;
    double turn = 0;  ///< About the up axis through `centre`, in radians per second.
    Vec3 centre = Vec3::Zero();
    /// Per interval, the error of velocity that planted feet share: `share` of the pelvis's, and a smooth drift.
    Path slip;
    double share = 0;          ///< Zero if the root moves at the right speed; 0.2 if it is 25% too fast.
    double fastest_drift = 0;  ///< A foot that drifts faster is meant to move.

    [[nodiscard]] bool moves() const { return !velocity.empty(); }
    /// The velocity of the moving ground at a point.
    [[nodiscard]] Vec3 at(int interval, const Vec3& point) const;
    /// Over those of `intervals` in which it moves. The direction is a unit vector, or zero.
    [[nodiscard]] double mean_speed(FrameRange intervals) const;
    [[nodiscard]] Vec3 mean_direction(FrameRange intervals) const;
    /// Per frame, what takes the body to where it would be had it moved and the ground stood still. It leaves the
    /// body where it is at frame `origin`. Empty if the ground is still.
    [[nodiscard]] std::vector<GroundTransform> transforms(double dt, int origin) const;
};

[[nodiscard]] Ground estimate_ground(const Body& body, const ContactFeatures& features, MotionMode mode,
                                     const GroundOptions& options = {});

/// `own` are the intervals of one cycle, or all of them. A `speed` replaces that of a moving ground.
[[nodiscard]] Ground fit_ground(Ground ground, const Body& body, const ContactFeatures& features,
                                const Stillness& stillness, FrameRange own, std::optional<double> speed,
                                const GroundOptions& options = {});

}  // namespace footplant
