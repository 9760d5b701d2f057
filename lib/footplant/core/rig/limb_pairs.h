#pragma once

#include <array>
#include <vector>

#include "footplant/core/rig/limbs.h"

namespace footplant::rig {

/// Two limbs that mirror each other, in no particular order.
struct LimbPair {
    std::array<Limb, 2> limbs;
    int anchor = no_joint;  ///< The deepest joint that both hang from.

    [[nodiscard]] double length() const { return (limbs[0].length() + limbs[1].length()) / 2; }
    [[nodiscard]] double flex() const { return std::max(limbs[0].flex, limbs[1].flex); }
    /// The point between the hips.
    [[nodiscard]] Vec3 centre(const Survey& survey, int pose) const {
        return (survey.at(limbs[0].hip, pose) + survey.at(limbs[1].hip, pose)) / 2;
    }
};

/// The mirrored limbs of a skeleton, best reading first. No two share a bone.
[[nodiscard]] std::vector<LimbPair> find_limb_pairs(const Survey& survey);

/// Whether one trunk joins two pairs, as against a root that two characters share.
[[nodiscard]] bool share_a_trunk(const Survey& survey, const LimbPair& first, const LimbPair& second);

/// The distance from `point` to the nearest point between `from` and `to`.
[[nodiscard]] double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to);

}  // namespace footplant::rig
