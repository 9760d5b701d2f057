#pragma once

#include "footplant/core/solve/term.h"

namespace footplant {

struct Minimum {
    Parameters parameters;
    std::vector<std::optional<Limit>> binding;  ///< By knot, a limit that holds the result back there.
};

/// The parameters at `knots` with the least sum of the squared residuals of `terms`, by Gauss-Newton from
/// `start`. Time and memory are linear in the knots. `spread` may stop it between steps.
[[nodiscard]] Minimum minimise(const Knots& knots, const std::vector<Term>& terms, Parameters start,
                               const Spread& spread = {});

}  // namespace footplant
