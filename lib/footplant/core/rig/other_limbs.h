#pragma once

#include <optional>
#include <vector>

#include "footplant/core/rig/bodies.h"
#include "footplant/core/rig/rig.h"

namespace footplant::rig {

/// `body.legs`, and then each other pair that the body walks on. A person on all fours still has one pair.
[[nodiscard]] std::vector<LimbPair> walking_pairs(const Survey& survey, const Trunk& body, Axis up);

/// The pair that is most like arms, of those that share no joint with `legs`. Left comes first.
[[nodiscard]] std::vector<Arm> find_arms(const Survey& survey, const Trunk& body, const std::vector<Limb>& legs);

/// For a character that has its pelvis, legs and arms.
[[nodiscard]] std::vector<int> find_spine(const Skeleton& skeleton, const Character& character);

/// Whether two limbs lie along each other in every pose, as the copies of a leg in a control rig do.
[[nodiscard]] bool are_twins(const Survey& survey, const Limb& first, const Limb& second);

}  // namespace footplant::rig
