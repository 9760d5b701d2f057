// A root that carries a resting part which may not be posed keeps to the velocity of its path, and to its height.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per m/s, and per metre. It outweighs the plants of the feet, which slip first.
constexpr double ride_weight = 300;

void add_ride(const Window& window, Residuals& residuals) {
    if (count_set(window.problem().root.is_rigid, {window.frame(0), window.frame(1) + 1}) < 2) {
        return;
    }
    const double rate = ride_weight / window.dt();
    for (const int axis : {0, 2}) {
        residuals.add(rate * (window.change(1, axis) - window.change(0, axis)))
            .by_parameter(0, axis, -rate)
            .by_parameter(1, axis, rate);
    }
    for (const int step : {0, 1}) {
        residuals.add(ride_weight * window.change(step, 1)).by_parameter(step, 1, ride_weight);
    }
}

}  // namespace

const Term ride_term{"ride", add_ride, 2};

}  // namespace footplant
