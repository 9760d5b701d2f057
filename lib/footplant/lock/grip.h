#pragma once

#include "footplant/lock/targets.h"

namespace footplant {

/// The weight that makes a velocity as good as exact.
inline constexpr double hard_grip = 100;

/// What the ground asks of one foot.
struct Grip {
    Path turn;  ///< Per frame, the change of the vector from toe to heel that stops a flat foot from swivelling.
    Path step;  ///< Per edge, how the toe's horizontal offset must change for the planted point to stay where it is.
    Signal weight;  ///< Per edge, on that.
    Signal rise;    ///< Per frame, the vertical offset that a planted toe should have on top of the lift.
    double rise_weight = 0;
};

/// `hold` is the share of the sliding to take out, per edge.
[[nodiscard]] Grip grip_of(const Body& body, const Footing& footing, int leg, const Signal& hold);

}  // namespace footplant
