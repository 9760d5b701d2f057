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
    for (int limb = 0; limb < window.knots().limbs.end; ++limb) {
        if (window.problem().body.limbs[limb].end != LimbEnd::sole) {
            continue;
        }
        const LimbPose& pose = window.pose(0, limb);
        const Vec3 normal = pose.sole * (window.input(0, limb).sole.inverse() * window.problem().schedule.normal);
        const auto add = [&](double weight, double slack) {
            residuals.add(weight * horizontal(normal), {weight * slack});
            for (const Turn& turn : pose.turns) {
                residuals.by_parameter(0, turn.parameter, weight * horizontal(turn.spin * normal));
            }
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
