// A hand keeps the way that it is turned in the world, however its arm is: a flat hand stays flat.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per radian of tilt while it rests, and of any other turn.
constexpr double flat_palm_weight = 6;
constexpr double palm_weight = 1;

void add_palm(const Window& window, Residuals& residuals) {
    for (int limb = 0; limb < count(window.problem().body.limbs); ++limb) {
        if (window.problem().body.limbs[limb].end != LimbEnd::palm) {
            continue;
        }
        const Signal& rest = window.problem().schedule.sites[limb].back().rest;
        const bool rests =
            !rest.empty() && mean_over(rest, widened({window.frame(), window.frame()}, 1, count(rest))) > 0;
        for (const int axis : {0, 1}) {
            const double weight = rests && axis == 1 ? flat_palm_weight : palm_weight;
            const Vec3 turned = window.turned(limb, Vec3::Unit(axis));
            residuals.add(weight * (turned - Vec3::Unit(axis))).by_direction(limb, turned, weight * Mat3::Identity());
        }
    }
}

}  // namespace

const Term palm_term{"palm", add_palm};

}  // namespace footplant
