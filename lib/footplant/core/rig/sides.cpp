#include "footplant/core/rig/sides.h"

#include <utility>

namespace footplant::rig {
namespace {

Vec3 heading(const Survey& survey, int from, int to, int pose) {
    return unit_or(survey.between(from, to, pose), Vec3::Zero());
}

/// Positive if the first limb is on the left of a body whose toes point ahead and whose knees bend as a person's.
/// It holds in any pose, standing or not.
double leftness_by_shape(const Survey& survey, const LimbPair& pair) {
    // A bird's knee seems to bend backward, so the feet count for more.
    constexpr double worth_of_knees = 0.3;
    const Limb& first = pair.limbs[0];
    const Limb& second = pair.limbs[1];
    return survey.mean([&](int pose) {
        Vec3 left = Vec3::Zero();
        for (const Limb& leg : pair.limbs) {
            const Vec3 shin = heading(survey, leg.knee, leg.ankle, pose);
            left += heading(survey, leg.ankle, leg.end(), pose).cross(shin) +
                    worth_of_knees * heading(survey, leg.hip, leg.knee, pose).cross(shin);
        }
        return left.dot(heading(survey, second.hip, first.hip, pose) + heading(survey, second.knee, first.knee, pose));
    });
}

/// Positive if the first limb is on the left of a body that faces from `hind` to `front`.
double leftness_by_trunk(const Survey& survey, const LimbPair& pair, const LimbPair& front, const LimbPair& hind,
                         Axis up) {
    return survey.mean([&](int pose) {
        const Vec3 left = direction_of(up).cross(front.centre(survey, pose) - hind.centre(survey, pose));
        return left.dot(survey.between(pair.limbs[1].knee, pair.limbs[0].knee, pose));
    });
}

/// Positive if `first` is ahead of `second`: by their names, the way the toes point, the root being at the hind end,
/// and the way the body goes.
double aheadness(const Survey& survey, const LimbPair& first, const LimbPair& second) {
    constexpr double worth_of_name = 3;
    constexpr double worth_of_root = 1.5;
    constexpr double worth_of_travel = 0.5;
    const auto named_ahead = [&](const LimbPair& pair) {
        const Limb& limb = pair.limbs[0];
        return static_cast<int>(is_named(survey, limb, Word::front) || is_named(survey, limb, Word::arm)) -
               static_cast<int>(is_named(survey, limb, Word::hind));
    };
    const int fork = survey.skeleton().common_ancestor(first.anchor, second.anchor);
    const int by_root = static_cast<int>(fork == second.anchor) - static_cast<int>(fork == first.anchor);
    const auto ahead = [&](int pose) {
        return unit_or(first.centre(survey, pose) - second.centre(survey, pose), Vec3::Zero());
    };
    const double by_toes = survey.mean([&](int pose) {
        Vec3 toes = Vec3::Zero();
        for (const Limb& leg : {first.limbs[0], first.limbs[1], second.limbs[0], second.limbs[1]}) {
            toes += heading(survey, leg.ankle, leg.end(), pose);
        }
        return toes.dot(ahead(pose)) / 2;
    });
    const double travel = survey.mean([&](int pose) {
        return (first.centre(survey, pose) - first.centre(survey, std::max(pose - 1, 0))).dot(ahead(pose));
    });
    return worth_of_name * (named_ahead(first) - named_ahead(second)) + worth_of_root * by_root + by_toes +
           worth_of_travel * std::clamp(travel * survey.poses() / first.length(), -1.0, 1.0);
}

void sort_front_to_hind(const Survey& survey, std::vector<LimbPair>& pairs) {
    const auto sort_by_distance_from = [&](const Vec3& end) {
        std::ranges::stable_sort(pairs, {},
                                 [&](const LimbPair& pair) { return (pair.centre(survey, 0) - end).norm(); });
    };
    // The pair farthest from any other is at one end of the body.
    sort_by_distance_from(pairs.front().centre(survey, 0));
    sort_by_distance_from(pairs.back().centre(survey, 0));
    if (aheadness(survey, pairs.front(), pairs.back()) < 0) {
        std::ranges::reverse(pairs);
    }
}

}  // namespace

std::string row_name(std::size_t row, std::size_t rows) {
    if (rows == 1) {
        return "";
    }
    if (row == 0 || row + 1 == rows) {
        return row == 0 ? "front_" : "hind_";
    }
    return rows == 3 ? "middle_" : "middle" + std::to_string(row) + "_";
}

NamedLegs name_legs(const Survey& survey, std::vector<LimbPair> pairs, Axis up, std::vector<std::string>& reasons) {
    if (pairs.size() > 1) {
        sort_front_to_hind(survey, pairs);
    }
    NamedLegs legs;
    bool all_named = true;
    for (std::size_t row = 0; row < pairs.size(); ++row) {
        const LimbPair& pair = pairs[row];
        double leftness = named_side(survey, pair.limbs[0]) - named_side(survey, pair.limbs[1]);
        if (leftness == 0) {
            all_named = false;
            leftness = pairs.size() == 1 ? leftness_by_shape(survey, pair)
                                         : leftness_by_trunk(survey, pair, pairs.front(), pairs.back(), up);
        }
        // Straight legs without feet face no way. The left one usually comes first.
        constexpr double rounding = 1e-9;
        const bool left_is_first = std::abs(leftness) > rounding * (pairs.size() == 1 ? 1 : square(pair.length()))
                                       ? leftness > 0
                                       : pair.limbs[0].hip < pair.limbs[1].hip;
        legs.limbs.push_back(pair.limbs[left_is_first ? 0 : 1]);
        legs.limbs.push_back(pair.limbs[left_is_first ? 1 : 0]);
        legs.names.push_back(row_name(row, pairs.size()) + "left");
        legs.names.push_back(row_name(row, pairs.size()) + "right");
    }
    reasons.emplace_back(all_named ? "Left and right are as the joints are named."
                                   : "Left and right come from the way the body faces, since the names do not say.");
    return legs;
}

std::vector<Arm> name_arms(const Survey& survey, LimbPair pair, const std::vector<Limb>& legs) {
    const auto by_legs = [&](int pose) {
        return survey.between(pair.limbs[1].hip, pair.limbs[0].hip, pose)
            .dot(survey.between(legs.back().hip, legs.front().hip, pose));
    };
    const int named = named_side(survey, pair.limbs[0]) - named_side(survey, pair.limbs[1]);
    if (named < 0 || (named == 0 && survey.mean(by_legs) < 0)) {
        std::ranges::reverse(pair.limbs);
    }
    const auto& [left, right] = pair.limbs;
    return {{"left", left.hip, left.knee, left.ankle}, {"right", right.hip, right.knee, right.ankle}};
}

}  // namespace footplant::rig
