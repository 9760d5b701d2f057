// What is added to the root's path changes smoothly.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per m/s². It spreads a shift of the root over about a step.
constexpr double shift_smoothness = 0.08;
/// In seconds: a velocity counts as the acceleration that gives it in this time.
constexpr double shift_time = 0.32;

void add_smooth_shift(const Window& window, Residuals& residuals) {
    add_smoothness(window, residuals, {0, root_parameters}, shift_smoothness, shift_time);
}

}  // namespace

const Term smooth_shift_term{"smooth_shift", add_smooth_shift, 3};

}  // namespace footplant
