// Tells left from right and front from hind.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// Positive if the first limb is on the left of a body whose toes point ahead and whose knees bend as a person's.
/// It holds in any pose, standing or not.
double leftness_by_shape(const SkeletonStats& stats, const LimbPair& pair) {
    // A bird's knee seems to bend backward, so the feet count for more.
    constexpr double knee_weight = 0.3;
    return stats.mean([&](int pose) {
        Vec3 left = Vec3::Zero();
        for (const Limb& leg : pair.limbs) {
            const Vec3 shin = stats.direction(leg.knee, leg.ankle, pose);
            left += stats.direction(leg.ankle, leg.end(), pose).cross(shin) +
                    knee_weight * stats.direction(leg.hip, leg.knee, pose).cross(shin);
        }
        return -left.dot(pair.across(stats, pose) + stats.direction(pair.limbs[0].knee, pair.limbs[1].knee, pose));
    });
}

/// Positive if the first limb is on the left of a body that faces from the last of `pairs` to the first.
double leftness_by_trunk(const SkeletonStats& stats, const LimbPair& pair, const std::vector<LimbPair>& pairs,
                         Axis up) {
    return stats.mean([&](int pose) {
        const Vec3 left = direction_of(up).cross(pairs.back().trunk_to(stats, pairs.front(), pose));
        return left.dot(stats.between(pair.limbs[1].knee, pair.limbs[0].knee, pose)) / square(pair.length());
    });
}

/// By their names, the root being at the hind end, the way the toes point, and the way the body travels.
bool is_behind(const SkeletonStats& stats, const LimbPair& first, const LimbPair& second) {
    const auto named_ahead = [&](const Limb& limb) {
        return static_cast<int>(limb.is_named(stats, Word::front) || limb.is_named(stats, Word::arm)) -
               static_cast<int>(limb.is_named(stats, Word::hind));
    };
    const int fork = stats.skeleton().common_ancestor(first.fork, second.fork);
    const auto ahead = [&](int pose) { return unit_or(second.trunk_to(stats, first, pose), Vec3::Zero()); };
    const double toes_ahead = stats.mean([&](int pose) {
        Vec3 toes = Vec3::Zero();
        for (const Limb& leg : {first.limbs[0], first.limbs[1], second.limbs[0], second.limbs[1]}) {
            toes += stats.direction(leg.ankle, leg.end(), pose);
        }
        return toes.dot(ahead(pose));
    });
    const double travel = stats.mean([&](int pose) {
        return (first.centre(stats, pose) - first.centre(stats, std::max(pose - 1, 0))).dot(ahead(pose));
    });
    return score_of({{3, named_ahead(first.limbs[0]) - named_ahead(second.limbs[0])},
                     {1.5, static_cast<int>(fork == second.fork) - static_cast<int>(fork == first.fork)},
                     {0.5, toes_ahead},
                     {0.5, std::clamp(travel * stats.poses() / first.length(), -1.0, 1.0)}}) < 0;
}

void sort_front_to_hind(const SkeletonStats& stats, std::vector<LimbPair>& pairs) {
    const auto sort_by_distance_from = [&](const Vec3& end) {
        std::ranges::stable_sort(pairs, {}, [&](const LimbPair& pair) { return (pair.centre(stats, 0) - end).norm(); });
    };
    // The pair farthest from any other is at one end of the body.
    sort_by_distance_from(pairs.front().centre(stats, 0));
    sort_by_distance_from(pairs.back().centre(stats, 0));
    if (is_behind(stats, pairs.front(), pairs.back())) {
        std::ranges::reverse(pairs);
    }
}

/// The limbs of `pairs`, named. Their sides are as their joints are named, or else as `is_left_first(pair)` says.
std::vector<Limb> named_limbs(const SkeletonStats& stats, const std::vector<LimbPair>& pairs,
                              const auto& is_left_first) {
    std::vector<Limb> limbs;
    for (const LimbPair& pair : pairs) {
        const int named = pair.named_side(stats);
        const int left = (named != 0 ? named > 0 : is_left_first(pair)) ? 0 : 1;
        limbs.insert(limbs.end(), {pair.limbs.at(left), pair.limbs.at(1 - left)});
    }
    for (int i = 0; i < count(limbs); ++i) {
        limbs[i].name = limb_name(i, count(limbs));
    }
    return limbs;
}

}  // namespace

std::vector<Limb> name_legs(const SkeletonStats& stats, std::vector<LimbPair> pairs, Axis up) {
    sort_front_to_hind(stats, pairs);
    return named_limbs(stats, pairs, [&](const LimbPair& pair) {
        constexpr double rounding = 1e-9;
        const double leftness =
            pairs.size() == 1 ? leftness_by_shape(stats, pair) : leftness_by_trunk(stats, pair, pairs, up);
        // Straight legs without feet face no way. The left one usually comes first in the file.
        return std::abs(leftness) > rounding ? leftness > 0 : pair.limbs[0].hip < pair.limbs[1].hip;
    });
}

std::vector<Limb> name_arms(const SkeletonStats& stats, const LimbPair& pair, const std::vector<Limb>& legs) {
    const double like_legs = stats.mean([&](int pose) {
        return stats.between(pair.limbs[1].hip, pair.limbs[0].hip, pose)
            .dot(stats.between(legs.back().hip, legs.front().hip, pose));
    });
    return named_limbs(stats, {pair}, [&](const LimbPair& /*pair*/) { return like_legs >= 0; });
}

}  // namespace footplant::rig
