// A robot's root accelerates no more sharply than it did there, or than it usually does.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per m/s².
constexpr double shake_weight = 0.2;

void add_shake(const Window& window, Residuals& residuals) {
    const Problem& problem = window.problem();
    if (!problem.is_robot()) {
        return;
    }
    const double rate = 1 / square(window.dt());
    const Vec3& input = problem.root_accelerations[window.frame(1)];
    const Vec3 acceleration = input + rate * (window.shift(0) - 2 * window.shift(1) + window.shift(2));
    if (const double most = std::max(input.norm(), problem.bounds.shake); acceleration.norm() > most) {
        const Mat3 weight = shake_weight * rate * Mat3::Identity();
        residuals.add(shake_weight * acceleration, {shake_weight * most})
            .by_shift(0, weight)
            .by_shift(1, -2 * weight)
            .by_shift(2, weight);
    }
}

}  // namespace

const Term shake_term{"shake", add_shake, 3};

}  // namespace footplant
