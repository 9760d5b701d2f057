// A sole keeps its tilt in the world, however its limb is turned, and never passes the bound on that.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per radian. It is over an ankle's, so that the ankle takes up the turn of the leg.
constexpr double sole_weight = 1.5;
/// In metres: the length of sole over which a tilt past the bound counts as a depth.
constexpr double sole_length = 0.2;

void add_sole(const Window& window, Residuals& residuals) {
    const double furthest = window.problem().bounds.tilt;
    for (int limb = 0; limb < count(window.problem().body.limbs); ++limb) {
        if (window.problem().body.limbs[limb].end != LimbEnd::sole) {
            continue;
        }
        const Vec3 normal = window.turned(limb, window.problem().schedule.normal);
        const auto add = [&](double weight, double slack) {
            residuals.add(weight * horizontal(normal), {weight * slack})
                .by_direction(limb, normal, over_ground(weight));
        };
        add(sole_weight, 0);
        if (horizontal(normal).norm() > furthest) {
            add(limit_weight * sole_length, furthest);
        }
    }
}

}  // namespace

const Term sole_term{"sole", add_sole};

}  // namespace footplant
