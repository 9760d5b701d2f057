// A sole keeps its tilt in the world, however its limb is turned.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per radian.
constexpr double sole_weight = 1.5;

void add_sole(const Window& window, Residuals& residuals) {
    for (int limb = 0; limb < window.knots().limbs.end; ++limb) {
        const LimbPose& pose = window.pose(0, limb);
        const Vec3 normal =
            sole_weight * pose.sole * (window.input(0, limb).sole.inverse() * window.problem().schedule.normal);
        residuals.add(horizontal(normal));
        for (const Turn& turn : pose.turns) {
            residuals.by_parameter(0, turn.parameter, horizontal(turn.spin * normal));
        }
    }
}

}  // namespace

const Term sole_term{"sole", add_sole};

}  // namespace footplant
