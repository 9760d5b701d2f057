// Where the input holds a pose, so does the result.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_frozen(const Window& window, Residuals& residuals) {
    if (window.problem().frozen[window.frame()] == 0) {
        return;
    }
    const FrameRange unknowns = window.knots().unknowns;
    for (int parameter = unknowns.start; parameter < unknowns.end; ++parameter) {
        residuals.add(exact_weight * (window.value(1, parameter) - window.value(0, parameter)))
            .by_parameter(0, parameter, -exact_weight)
            .by_parameter(1, parameter, exact_weight);
    }
}

}  // namespace

const Term frozen_term{"frozen", add_frozen, 2};

}  // namespace footplant
