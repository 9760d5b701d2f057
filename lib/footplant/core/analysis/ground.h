#pragma once

#include <vector>

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/features.h"
#include "footplant/options.h"

namespace footplant {

/// How the ground passes under a body that runs in place.
struct Ground {
    Path velocity;    ///< Per interval, at `centre`. Empty if the ground is still.
    double turn = 0;  ///< About the up axis through `centre`, in radians per second.
    Vec3 centre = Vec3::Zero();

    [[nodiscard]] bool moves() const { return !velocity.empty(); }
    [[nodiscard]] double mean_speed(FrameRange intervals) const;
    /// A unit vector, or zero.
    [[nodiscard]] Vec3 mean_direction(FrameRange intervals) const;
    /// Per frame, what takes the body to where it would be had it moved and the ground stood still. It leaves the
    /// body where it is at frame `origin`. Empty if the ground is still.
    [[nodiscard]] std::vector<GroundTransform> transforms(double dt, int origin) const;
};

/// A first estimate, with no labels. It is still unless the clip runs in place.
[[nodiscard]] Ground find_ground(const Body& body, const ContactFeatures& features,
                                 MotionMode mode = MotionMode::automatic);

/// The moving ground that best fits the planted points of `body` over `intervals`. Its velocity is constant if that
/// strays little from what the feet do. For a `cycle`, which a game moves at one speed, it may stray further.
[[nodiscard]] Ground fit_ground(const Ground& estimate, const Body& body, const Stillness& stillness,
                                FrameRange intervals, bool cycle);

}  // namespace footplant
