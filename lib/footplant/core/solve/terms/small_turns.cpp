// Joints turn little from the input.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per radian. It moves the end of a leg by about as many metres, which is the unit of all the other weights.
constexpr double turn_weight = 0.8;

void add_small_turns(const Window& window, Residuals& residuals) {
    window.each_dof([&](const Dof& dof) {
        const double scale = turn_weight * dof.stiffness;
        for (int parameter = dof.parameter; parameter < dof.parameter + dof.size(); ++parameter) {
            residuals.add(scale * window.change(0, parameter)).by_parameter(0, parameter, scale);
        }
    });
}

}  // namespace

const Term small_turns_term{"small_turns", add_small_turns, 1, true};

}  // namespace footplant
