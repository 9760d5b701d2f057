#pragma once

// Harm in words. Frames count from the first of the segment.

#include "footplant/core/rig/rig.h"
#include "footplant/core/verify/harm.h"

namespace footplant {

/// For a solver that does not give way: the `harms` that it does, and the limits that it breaks.
[[nodiscard]] std::vector<Warning> warnings_of_harm(const std::vector<Harm>& harms, const std::vector<Harm>& breaches,
                                                    const Character& character);

/// One for each run of frames in which a leg has `kept` less than its whole correction, with the nearest of `causes`.
[[nodiscard]] std::vector<Warning> warnings_of_concessions(const std::vector<Harm>& causes,
                                                           const std::vector<Signal>& kept, const Character& character);

}  // namespace footplant
