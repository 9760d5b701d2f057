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

/// `body.legs`, and then each other pair that the body walks on. A person on all fours still has one pair.
[[nodiscard]] std::vector<LimbPair> walking_pairs(const Survey& survey, const Trunk& body, Axis up);

/// The pair that is most like arms, of those that share no joint with `legs`.
[[nodiscard]] std::optional<LimbPair> find_arms(const Survey& survey, const Trunk& body, const std::vector<Limb>& legs);

/// Whether two limbs lie along each other in every pose, as the copies of a leg in a control rig do.
[[nodiscard]] bool are_twins(const Survey& survey, const Limb& first, const Limb& second);

}  // namespace footplant::rig
