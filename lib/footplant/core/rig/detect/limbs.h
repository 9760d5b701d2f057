#pragma once

#include "footplant/core/rig/detect/skeleton_stats.h"
#include "footplant/core/rig/rig.h"

namespace footplant::rig {

/// Joints that are nearer than this share of a bone or a leg are at one place.
inline constexpr double coincident = 0.02;
/// A shin is within this factor of its thigh.
inline constexpr double max_bone_ratio = 3;
/// A joint whose angle ranges this far is clearly in use.
inline constexpr double clear_motion = radians(20);

/// What is below an ankle.
struct Foot {
    int toe = no_joint;  ///< The joint nearest the ball of the foot.
    int tip = no_joint;  ///< The farthest point along the foot: the toe itself, a joint past it, or an end.
    double bend = 0;     ///< Between the shin and the way to the tip, in radians.
};

/// A two-bone chain. It may turn out to be a leg, an arm, a finger or a panel of a skirt.
struct Limb {
    int hip = no_joint;
    int knee = no_joint;
    int ankle = no_joint;
    Foot foot;
    double thigh = 0;
    double shin = 0;
    double flex = 0;  ///< How far the knee's angle ranges, in radians.
    /// Ranks the candidates on one chain. It grows as the logarithm of the length: 0.1 is worth a limb a tenth longer.
    double score = 0;
    std::string name;  ///< As Leg::name, once it is known to be a leg or an arm.

    [[nodiscard]] double length() const { return thigh + shin; }
    /// Its last known point.
    [[nodiscard]] int end() const { return foot.tip == no_joint ? ankle : foot.tip; }
    [[nodiscard]] Arm as_arm() const { return {name, hip, knee, ankle}; }
    /// Whether a word is in the name of the hip, the knee or the ankle.
    [[nodiscard]] bool is_named(const SkeletonStats& stats, Word word) const {
        return stats[hip].is_named(word) || stats[knee].is_named(word) || stats[ankle].is_named(word);
    }
    /// Positive if those names say left, and negative for right.
    [[nodiscard]] int named_side(const SkeletonStats& stats) const {
        return stats[hip].hints.side() + stats[knee].hints.side() + stats[ankle].hints.side();
    }
};

/// Every plausible limb, best first. These candidates overlap.
[[nodiscard]] std::vector<Limb> find_limbs(const SkeletonStats& stats);

/// The limb through three given joints. It has no score.
[[nodiscard]] Limb measure_limb(const SkeletonStats& stats, int hip, int knee, int ankle);

/// A leg with three long bones above its foot, as a dog's hind leg, is bent at the lower two. Others stay as they are.
[[nodiscard]] Limb lowest_two_bones(const SkeletonStats& stats, const Limb& limb);

/// Whether one of two limbs or legs starts within the other.
[[nodiscard]] bool are_nested(const Skeleton& skeleton, const auto& first, const auto& second) {
    return skeleton.is_under(first.hip, second.hip) || skeleton.is_under(second.hip, first.hip);
}

/// The deepest joint above the hips of the first `number` of `limbs`, or of all if they are fewer.
[[nodiscard]] int fork_of_hips(const Skeleton& skeleton, const auto& limbs, int number) {
    int fork = skeleton[limbs.front().hip].parent;
    for (int i = 1; i < std::min(number, count(limbs)); ++i) {
        fork = skeleton.common_ancestor(fork, skeleton[limbs[i].hip].parent);
    }
    return fork;
}

}  // namespace footplant::rig
