#pragma once

// Pairs of mirrored limbs, and the measures by which legs are told from arms, fingers and hair.

#include "footplant/core/rig/detect/limbs.h"

namespace footplant::rig {

// As shares of a limb's length.
/// Limbs whose joints are nearer than this lie on top of each other, as the copies of a leg in a control rig do.
inline constexpr double same_place = 0.03;
/// A shorter pair is a minor one, such as fingers, hair or controls. It says nothing of the body's size or the floor.
inline constexpr double minor_limb = 0.3;
/// A shorter pair can be neither the arms nor more legs.
inline constexpr double min_other_limb = 0.35;
/// Pairs that are nearer start from the same part of the trunk.
inline constexpr double min_trunk = 0.3;
/// A joint that is nearer to the line between the hips is inside the body.
inline constexpr double body_radius = 0.6;

/// Two limbs that mirror each other, in no particular order.
struct LimbPair {
    std::array<Limb, 2> limbs;
    int fork = no_joint;  ///< Their deepest common ancestor.

    [[nodiscard]] double length() const { return (limbs[0].length() + limbs[1].length()) / 2; }
    [[nodiscard]] double flex() const { return std::max(limbs[0].flex, limbs[1].flex); }
    /// The point between the hips.
    [[nodiscard]] Vec3 centre(const SkeletonStats& stats, int pose) const {
        return (stats.at(limbs[0].hip, pose) + stats.at(limbs[1].hip, pose)) / 2;
    }
    /// From its centre to that of `other`.
    [[nodiscard]] Vec3 trunk_to(const SkeletonStats& stats, const LimbPair& other, int pose) const {
        return other.centre(stats, pose) - centre(stats, pose);
    }
    /// The direction from the first hip to the second.
    [[nodiscard]] Vec3 across(const SkeletonStats& stats, int pose) const {
        return stats.direction(limbs[0].hip, limbs[1].hip, pose);
    }
    [[nodiscard]] double width(const SkeletonStats& stats) const {
        return stats.distance(limbs[0].hip, limbs[1].hip).median;
    }
    [[nodiscard]] bool is_named(const SkeletonStats& stats, Word word) const {
        return limbs[0].is_named(stats, word) && limbs[1].is_named(stats, word);
    }
    /// Positive if the names say that the first is the left one, and zero if they do not tell.
    [[nodiscard]] int named_side(const SkeletonStats& stats) const {
        return limbs[0].named_side(stats) - limbs[1].named_side(stats);
    }
};

[[nodiscard]] double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to);
/// The mean distance from `joint` to the centre of `pair`.
[[nodiscard]] double distance_from(const SkeletonStats& stats, int joint, const LimbPair& pair);
[[nodiscard]] double trunk_length(const SkeletonStats& stats, const LimbPair& first, const LimbPair& second);

/// Whether one trunk joins two pairs, as against a root that two characters share.
[[nodiscard]] bool share_a_trunk(const SkeletonStats& stats, const LimbPair& first, const LimbPair& second);
/// Whether a spine leads from `lower` up to `upper`. Skeletons are rooted at the hips.
[[nodiscard]] bool carries(const SkeletonStats& stats, const LimbPair& lower, const LimbPair& upper);
/// Whether it ends in three or more chains that are too long for toes.
[[nodiscard]] bool has_fingers(const SkeletonStats& stats, const LimbPair& pair);
/// How many chains of similar length run alongside the pair from its fork, as the fingers of a hand do.
[[nodiscard]] int chains_alongside(const SkeletonStats& stats, const LimbPair& pair);

}  // namespace footplant::rig
