#pragma once

#include <optional>
#include <string>
#include <vector>

#include "footplant/core/rig/up_axis.h"

namespace footplant::rig {

/// The limbs on one trunk, and the pair of them that is most surely legs.
struct Trunk {
    std::vector<LimbPair> pairs;  ///< `legs` is among them.
    LimbPair legs;
    UpEvidences up;
    std::vector<std::string> signs;  ///< What shows them to be legs, a clause each.
};

/// The bodies that have legs, in the order of the skeleton. `up` is the user's, if any.
[[nodiscard]] std::vector<Trunk> find_bodies(const Survey& survey, const std::vector<LimbPair>& pairs,
                                             std::optional<Axis> up);

}  // namespace footplant::rig
