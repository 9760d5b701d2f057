#pragma once

// What the report says of cleaning itself, from the values as written.

#include "footplant/core/solve_take.h"

namespace footplant {

/// The code of the reason for which a take is left whatever its motion. Empty if there is none.
[[nodiscard]] std::string reason_not_to_solve(const Take& take);

/// Whether the `support` of `measures` is more than the speed of the body accounts for.
[[nodiscard]] bool feet_slide(const Measures& measures, const TakeResult& result, const Take& take);

/// Whether the feet slide clearly less after cleaning. Slide on the labels counts only if the user gave them, since a
/// lock always holds on the contacts that were found for it.
[[nodiscard]] bool is_better(const TakeResult& result, double strength, bool has_given_labels);

/// Sets `after.root_move`, and warns of a root that moved far and of a range whose edge jumps.
void describe_moves(TakeResult& result, const Take& take, const std::vector<SegmentAnalysis>& segments,
                    const Clip& written);

/// Sets the outcome and its reason, and warns of slide that is left.
void describe_outcome(TakeResult& result, const Take& take, const SolvedTake& solved);

/// For a take that keeps its own ground speed, where `asked` was wanted.
void describe_play_rate(TakeResult& result, double asked);

}  // namespace footplant
