#pragma once

#include "footplant/core/solve/targets.h"

namespace footplant {

/// The weight that makes a velocity as good as exact.
inline constexpr double hard_weight = 100;

/// What the ground asks of one foot.
struct FootLock {
    Path turn;  ///< Per frame, the change of the vector from toe to heel that stops a flat foot from swivelling.
    Path
        step;  ///< Per interval, how the toe's horizontal offset must change for the planted point to stay where it is.
    Signal weight;  ///< Per interval, on that.
    Signal rise;    ///< Per frame, the vertical offset that a planted toe should have on top of the lift.
    double rise_weight = 0;
};

/// `hold` is the share of the sliding to take out, per interval.
[[nodiscard]] FootLock foot_lock(const Body& body, const ContactConstraints& constraints, int leg, const Signal& hold);

}  // namespace footplant
