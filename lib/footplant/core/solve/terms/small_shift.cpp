// The root keeps near its path, and nearer to its height.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per metre along the ground. It is about twice a leg's, so that strides change before the path does.
constexpr double shift_weight = 2.1;
/// Up or down it is so many times that, since a crouch looks worse than a sway.
constexpr double sink_factor = 2.6;

void add_small_shift(const Window& window, Residuals& residuals) {
    for (int axis = 0; axis < root_parameters; ++axis) {
        const double scale = shift_weight * (axis == 1 ? sink_factor : window.problem().root.firmness[window.frame()]);
        residuals.add_stencil({axis, axis + 1}, Vec3(scale, 0, 0));
    }
}

}  // namespace

const Term small_shift_term{"small_shift", add_small_shift};

}  // namespace footplant
