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
        residuals.add_stencil({axis, axis + 1}, Vec3(-rate, 0, 0), Vec3(rate, 0, 0));
    }
    residuals.add_stencil({1, 2}, Vec3(ride_weight, 0, 0), Vec3(0, ride_weight, 0));
}

}  // namespace

const Term ride_term{"ride", add_ride, 2};

}  // namespace footplant
