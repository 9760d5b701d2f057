// A knee accelerates no more sharply than it did there, or than the clip's knees nearly ever do.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per rad/s². A pop of 20 then costs as much as 3 mm past another limit.
constexpr double pop_weight = 0.05;
/// The factor by which it may. It is well under the limit, since the exact lock adds a little.
constexpr double pop_tolerance = 1.05;
/// Under this many rad/s², no pop shows.
constexpr double calm_knee = 4;

void add_pop(const Window& window, Residuals& residuals) {
    const double rate = 1 / square(window.dt());
    for (const LimbChain& limb : window.problem().body.limbs) {
        if (!limb.mid_joint) {
            continue;
        }
        const int parameter = limb.mid_joint->parameter;
        const double input = limb.mid_joint->sense * window.knots().input_pop(*limb.mid_joint, window.knot() + 1);
        const double pop =
            input + rate * (window.value(0, parameter) - 2 * window.value(1, parameter) + window.value(2, parameter));
        const double most = pop_tolerance * std::max({std::abs(input), window.knots().usual_pop, calm_knee});
        if (std::abs(pop) > most) {
            residuals.add(pop_weight * (pop - std::copysign(most, pop)))
                .by_parameter(0, parameter, pop_weight * rate)
                .by_parameter(1, parameter, -2 * pop_weight * rate)
                .by_parameter(2, parameter, pop_weight * rate);
        }
    }
}

}  // namespace

const Term pop_term{"pop", add_pop, 3, false, Limit::pop};

}  // namespace footplant
