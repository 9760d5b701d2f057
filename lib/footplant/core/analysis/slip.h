#pragma once

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/features.h"

namespace footplant {

/// How the ground seems to move under a clip that slides: the error of velocity that all planted feet share.
struct Slip {
    Path velocity;     ///< Horizontal, per interval: `share` of the pelvis's velocity, and a smooth drift.
    double share = 0;  ///< Zero if the root moves at the right speed; 0.2 if it is 25% too fast.
    double drift = 0;  ///< The typical speed of the drift.
};

/// Finds the slip with no labels, from the feet that look to be resting.
[[nodiscard]] Slip estimate_slip(const ContactFeatures& features);

/// See ContactConstraints::damage.
[[nodiscard]] double damage_of(const Path& slip, double dt);

/// The slip of the points that are labelled still, without its `drift`.
[[nodiscard]] Slip slip_of_plants(const Body& body, const Stillness& stillness);

}  // namespace footplant
