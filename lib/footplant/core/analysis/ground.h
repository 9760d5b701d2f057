#pragma once

// How the ground seems to move under the feet. It is estimated from the feet that look to be resting, and once the
// contacts are decoded against that, fitted again to those that are planted.

#include "footplant/core/analysis/features.h"
#include "footplant/core/analysis/turning.h"
#include "footplant/options.h"

namespace footplant {

struct Ground {
    /// Per interval, at `centre`: how the ground passes under a body that runs in place. Empty if it is still.
    Path velocity;
    Turning turning;  ///< About `centre`.
    Vec3 centre = Vec3::Zero();
    /// Per interval, the error of velocity that planted feet share: `share` of the pelvis's, and a smooth drift in
    /// all three directions.
    Path slip;
    double share = 0;          ///< Zero if the root moves at the right speed; 0.2 if it is 25% too fast.
    double fastest_drift = 0;  ///< A foot that drifts faster is meant to move.

    [[nodiscard]] bool moves() const { return !velocity.empty(); }
    [[nodiscard]] double turn_at(int interval) const { return turning.rates.empty() ? 0 : turning.rates[interval]; }
    /// The velocity of the moving ground at a point.
    [[nodiscard]] Vec3 at(int interval, const Vec3& point) const;
    /// Per frame, what takes the body to where it would be had it moved and the ground stood still. It leaves the
    /// body where it is at frame `origin`. Empty if the ground is still.
    [[nodiscard]] std::vector<GroundTransform> transforms(double dt, int origin) const;
};

// In both, `own` are the intervals of one cycle, or all of them.

[[nodiscard]] Ground estimate_ground(const Body& body, const ContactFeatures& features, FrameRange own,
                                     MotionMode mode);

/// `parts` are by part and interval, whether it rests. A `speed` replaces that of a moving ground.
[[nodiscard]] Ground fit_ground(Ground ground, const Body& body, const ContactFeatures& features,
                                const Stillness& stillness, const std::vector<Flags>& parts, FrameRange own,
                                std::optional<double> speed);

}  // namespace footplant
