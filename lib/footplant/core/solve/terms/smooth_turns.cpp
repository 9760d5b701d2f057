// What is added to a joint's turn changes smoothly.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per rad/s². It spreads a turn over about a tenth of a second, which fits in a swing.
constexpr double turn_smoothness = 0.005;
/// In seconds: a velocity counts as the acceleration that gives it in this time.
constexpr double turn_time = 0.05;

void add_smooth_turns(const Window& window, Residuals& residuals) {
    add_smoothness(window, residuals, window.problem().body.limb_parameters(), turn_smoothness, turn_time);
}

}  // namespace

const Term smooth_turns_term{"smooth_turns", add_smooth_turns, 3};

}  // namespace footplant
