// What is added to a robot's hinge has little jerk, the less the smoother the input is. So the limit on jerk seldom
// comes and goes from step to step.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per the most jerk that a hinge may have.
constexpr double hinge_smoothness = 0.3;

void add_smooth_hinges(const Window& window, Residuals& residuals) {
    if (!window.problem().is_robot()) {
        return;
    }
    const auto factors = window.jerk_factors();
    window.problem().body.each_dof([&](const Dof& hinge) {
        const Vec3 weight(hinge_smoothness / (hinge.top_jerk * hinge.stiffness), 0, 0);
        residuals.add_stencil({hinge.parameter, hinge.parameter + 1}, factors[0] * weight, factors[1] * weight,
                              factors[2] * weight, factors[3] * weight);
    });
}

}  // namespace

const Term smooth_hinges_term{"smooth_hinges", add_smooth_hinges, longest_span};

}  // namespace footplant
