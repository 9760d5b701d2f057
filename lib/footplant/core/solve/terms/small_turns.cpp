// Joints turn little from the input.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per radian. It moves the end of a leg by about as many metres, which is the unit of all the other weights.
constexpr double turn_weight = 0.8;

void add_small_turns(const Window& window, Residuals& residuals) {
    residuals.add_stencil(window.problem().body.limb_parameters(), Vec3(turn_weight, 0, 0));
}

}  // namespace

const Term small_turns_term{"small_turns", add_small_turns, 1, true};

}  // namespace footplant
