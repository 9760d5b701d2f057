#pragma once

#include <vector>

#include "footplant/core/rig/survey.h"

namespace footplant::rig {

/// What hangs from an ankle.
struct Foot {
    int toe = no_joint;  ///< The joint nearest the ball of the foot.
    int tip = no_joint;  ///< The farthest point along the foot: the toe itself, a joint past it, or an end.
    double bend = 0;     ///< Between the shin and the way to the tip, in radians.
};

/// Two long bones with a joint between them. It may turn out to be a leg, an arm, a finger or a fold of a skirt.
struct Limb {
    int hip = no_joint;
    int knee = no_joint;
    int ankle = no_joint;
    Foot foot;
    double thigh = 0;
    double shin = 0;
    double flex = 0;  ///< How far the knee's angle ranges, in radians.
    /// Ranks the ways to read one chain as a limb. The unit is that of the logarithm of its length.
    double score = 0;

    [[nodiscard]] double length() const { return thigh + shin; }
    /// The last point of it that is known.
    [[nodiscard]] int end() const { return foot.tip == no_joint ? ankle : foot.tip; }
};

/// Every plausible reading of a chain as a limb, best first. They overlap.
[[nodiscard]] std::vector<Limb> find_limbs(const Survey& survey);

/// The limb through three given joints. It has no score.
[[nodiscard]] Limb measure_limb(const Survey& survey, int hip, int knee, int ankle);

/// A leg with three long bones above its foot, as a dog's hind leg, is bent at the lower two. Others stay as they are.
[[nodiscard]] Limb lowest_two_bones(const Survey& survey, const Limb& limb);

/// Whether a word is in the name of the hip, the knee or the ankle.
[[nodiscard]] bool is_named(const Survey& survey, const Limb& limb, Word word);

/// Positive if the names of its joints say left, and negative for right.
[[nodiscard]] int named_side(const Survey& survey, const Limb& limb);

}  // namespace footplant::rig
