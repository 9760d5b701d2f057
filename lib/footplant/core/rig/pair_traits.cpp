#include "footplant/core/rig/pair_traits.h"

#include <algorithm>

namespace footplant::rig {

bool is_named(const Survey& survey, const LimbPair& pair, Word word) {
    return is_named(survey, pair.limbs[0], word) && is_named(survey, pair.limbs[1], word);
}

double trunk_length(const Survey& survey, const LimbPair& first, const LimbPair& second) {
    return survey.mean([&](int pose) { return (first.centre(survey, pose) - second.centre(survey, pose)).norm(); });
}

double hip_span(const Survey& survey, const LimbPair& pair) {
    return survey.distance(pair.limbs[0].hip, pair.limbs[1].hip).median;
}

double distance_from(const Survey& survey, int joint, const LimbPair& pair) {
    return survey.mean([&](int pose) { return (pair.centre(survey, pose) - survey.at(joint, pose)).norm(); });
}

bool has_fingers(const Survey& survey, const LimbPair& pair) {
    constexpr double shortest = 0.1;
    const auto is_finger = [&](int child) { return survey[child].reach > shortest * pair.length(); };
    return std::ranges::count_if(survey[pair.limbs[0].ankle].children, is_finger) > 2;
}

int chains_alongside(const Survey& survey, const LimbPair& pair) {
    constexpr double most_ratio = 1.7;
    constexpr double most_angle = radians(45);
    constexpr double same_place = 0.05;
    const auto way_to = [&](int joint) { return survey.between(pair.anchor, joint, survey.poses() / 2); };
    const Vec3 first = way_to(pair.limbs[0].end());
    const Vec3 second = way_to(pair.limbs[1].end());
    const Vec3 own = (first + second) / 2;
    const Skeleton& skeleton = survey.skeleton();
    return static_cast<int>(std::ranges::count_if(survey[pair.anchor].children, [&](int child) {
        const Vec3 way = way_to(survey[child].tip);
        return survey[child].reach > pair.length() / 2 && way.norm() < most_ratio * own.norm() &&
               way.norm() * most_ratio > own.norm() && angle_between(way, own) < most_angle &&
               std::min((way - first).norm(), (way - second).norm()) > same_place * pair.length() &&
               !skeleton.is_under(pair.limbs[0].hip, child) && !skeleton.is_under(pair.limbs[1].hip, child);
    }));
}

bool carries_limbs(const Survey& survey, const LimbPair& pair, const std::vector<LimbPair>& pairs) {
    constexpr double much_nearer = 0.6;
    return std::ranges::any_of(pairs, [&](const LimbPair& other) {
        if (other.length() < shortest_fellow * pair.length()) {
            return false;
        }
        // With no spine between them, only a trunk as long as a limb tells the pairs from fingers.
        const double shortest = other.anchor == pair.anchor ? 1 : shortest_trunk;
        const int fork = survey.skeleton().common_ancestor(pair.anchor, other.anchor);
        return fork != no_joint && trunk_length(survey, pair, other) > shortest * pair.length() &&
               distance_from(survey, fork, pair) < much_nearer * distance_from(survey, fork, other);
    });
}

}  // namespace footplant::rig
