// A cycle closes: the knots past its end are changed as its first ones are.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_cycle(const Window& window, Residuals& residuals) {
    const Knots& knots = window.knots();
    if (window.knot() + knots.own >= knots.size()) {
        return;
    }
    for (int parameter = knots.unknowns.start; parameter < knots.unknowns.end; ++parameter) {
        residuals.add(exact_weight * (window.value(knots.own, parameter) - window.value(0, parameter)))
            .by_parameter(0, parameter, -exact_weight)
            .by_parameter(knots.own, parameter, exact_weight);
    }
}

}  // namespace

const Term cycle_term{"cycle", add_cycle, 1};

}  // namespace footplant
