#pragma once

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// Per interval, what it costs that a foot's toe is still, and its heel. Negative where that is likely. Costs are per
/// second, in units of what a perfectly still point earns.
using FootCosts = ToeAndHeel<Signal>;

/// The states of all the feet with the least cost, by Viterbi's algorithm. `unsupported` is per interval the cost of no
/// foot being still.
[[nodiscard]] Stillness cheapest_stillness(const std::vector<FootCosts>& costs, const Signal& unsupported, double dt);

}  // namespace footplant
