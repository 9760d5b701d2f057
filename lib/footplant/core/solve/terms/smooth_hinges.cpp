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
    std::array<double, longest_span> factors{};
    for (int step = 0; step < longest_span; ++step) {
        factors[step] = hinge_smoothness * window.jerk_factor(step);
    }
    window.each_dof([&](const Dof& hinge) {
        double jerk = 0;
        for (int step = 0; step < longest_span; ++step) {
            jerk += factors[step] * window.value(step, hinge.parameter);
        }
        residuals.add(jerk / hinge.top_jerk);
        for (int step = 0; step < longest_span; ++step) {
            residuals.by_parameter(step, hinge.parameter, factors[step] / hinge.top_jerk);
        }
    });
}

}  // namespace

const Term smooth_hinges_term{"smooth_hinges", add_smooth_hinges, longest_span};

}  // namespace footplant
