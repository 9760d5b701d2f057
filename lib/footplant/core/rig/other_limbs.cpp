#include "footplant/core/rig/other_limbs.h"

#include <cmath>

#include "footplant/core/rig/pair_traits.h"
#include "footplant/core/rig/sides.h"

namespace footplant::rig {
namespace {

/// Whether the body rests on `other` as well as on `legs` at `pose`.
bool bears_weight(const Survey& survey, const LimbPair& legs, const LimbPair& other, Axis up, int pose) {
    // As shares of the limbs.
    constexpr double highest_foot = 0.35;
    constexpr double lowest_hip = 0.2;
    constexpr double shortest_wheelbase = 0.45;
    // Rise over run of the trunk. That of a sitting dog is steep.
    constexpr double steepest = 1.5;
    const Vec3 upward = direction_of(up);
    const double foot = foot_height(survey, other, up, pose);
    const bool is_raised = other.centre(survey, pose).dot(upward) - foot > lowest_hip * other.length() ||
                           hangs_from_knees(survey, other, up, pose);
    if (std::abs(foot - foot_height(survey, legs, up, pose)) > highest_foot * std::min(legs.length(), other.length()) ||
        !is_raised) {
        return false;
    }
    const Vec3 trunk = other.centre(survey, pose) - legs.centre(survey, pose);
    const double rise = std::abs(trunk.dot(upward));
    const double run = (trunk - trunk.dot(upward) * upward).norm();
    // A cartoon's trunk may be short, over feet that are well apart.
    const double stance = survey.between(legs.limbs[0].end(), other.limbs[0].end(), pose).cross(upward).norm();
    const double wheelbase = std::max(run, std::min(stance, 1.5 * run));
    return rise < steepest * run && (wheelbase > shortest_wheelbase * legs.length() ||
                                     (sprawls(survey, legs, pose) && sprawls(survey, other, pose)));
}

/// Whether `other` are arms by the build of the body, whatever it does with them.
bool is_built_upright(const Survey& survey, const LimbPair& legs, const LimbPair& other, std::optional<Axis> rest) {
    // People have arms and a trunk of about 0.65 of their legs. Animals have one or the other longer.
    constexpr double longest_arm = 0.8;
    constexpr double longest_trunk = 0.85;
    constexpr double most_lean = radians(25);
    const double trunk = trunk_length(survey, legs, other) / legs.length();
    if (other.length() < longest_arm * legs.length() && trunk < longest_trunk && other.anchor != legs.anchor) {
        return true;
    }
    const Vec3 spine = other.centre(survey, survey.rest()) - legs.centre(survey, survey.rest());
    return rest && trunk > shortest_trunk && angle_between(spine, direction_of(*rest)) < most_lean;
}

bool is_walked_on(const Survey& survey, const LimbPair& legs, const LimbPair& other, Axis up,
                  std::optional<Axis> rest) {
    constexpr double least_share_of_poses = 0.4;
    // Straps and cloth may touch the ground too, but do not bend in step with the legs.
    constexpr double least_flex = 0.1;
    constexpr double walking_flex = radians(20);
    const bool is_named_leg = is_named(survey, other, Word::leg);
    const bool is_stiff = legs.flex() > walking_flex && other.flex() < least_flex * legs.flex();
    constexpr double least_alignment = 0.7;
    const double alignment = survey.mean([&](int pose) {
        return std::abs(cosine(survey.between(legs.limbs[0].hip, legs.limbs[1].hip, pose),
                               survey.between(other.limbs[0].hip, other.limbs[1].hip, pose)));
    });
    // Chains that start much further apart than the legs do are on two bodies, such as the tails of two characters.
    constexpr double widest_ratio = 2.5;
    constexpr double wide_for_the_legs = 0.6;
    const bool is_split =
        hip_span(survey, other) > std::max(widest_ratio * hip_span(survey, legs), wide_for_the_legs * legs.length());
    if (other.length() < shortest_fellow * legs.length() || alignment < least_alignment || is_split ||
        (!is_named_leg &&
         (is_stiff || is_named(survey, other, Word::appendage) || is_built_upright(survey, legs, other, rest)))) {
        return false;
    }
    const auto bears_at_rest = [&](Axis axis) { return bears_weight(survey, legs, other, axis, survey.rest()); };
    return bears_at_rest(up) || bears_at_rest(rest.value_or(up)) ||
           survey.mean([&](int pose) { return bears_weight(survey, legs, other, up, pose); }) > least_share_of_poses;
}

/// Whether one of the limbs is a copy of the other, or hangs from it.
bool overlap(const Survey& survey, const Limb& first, const Limb& second) {
    const Skeleton& skeleton = survey.skeleton();
    return skeleton.is_under(first.hip, second.hip) || skeleton.is_under(second.hip, first.hip) ||
           skeleton.is_under(first.hip, second.ankle) || are_twins(survey, first, second);
}

}  // namespace

std::vector<LimbPair> walking_pairs(const Survey& survey, const Trunk& body, Axis up) {
    const std::optional<Axis> rest = rest_up(survey, body.legs, Underside(survey, body.pairs));
    std::vector<LimbPair> candidates = body.pairs;
    std::ranges::stable_sort(candidates, std::greater(), [](const LimbPair& pair) { return pair.limbs[0].score; });
    std::vector<LimbPair> chosen = {body.legs};
    for (const LimbPair& other : candidates) {
        const auto is_known = [&](const LimbPair& known) {
            return overlap(survey, other.limbs[0], known.limbs[0]) || overlap(survey, other.limbs[0], known.limbs[1]);
        };
        if (std::ranges::none_of(chosen, is_known) && is_walked_on(survey, body.legs, other, up, rest)) {
            chosen.push_back(other);
        }
    }
    return chosen;
}

std::vector<Arm> find_arms(const Survey& survey, const Trunk& body, const std::vector<Limb>& legs) {
    // In the unit of Limb::score. Wings and capes are longer than arms.
    constexpr double worth_of_sign = 1;
    constexpr double usual_length = 0.65;
    std::optional<LimbPair> arms;
    double best = 0;
    for (const LimbPair& pair : body.pairs) {
        const bool is_told = is_named(survey, pair, Word::arm) || has_fingers(survey, pair);
        const double length = pair.length() / body.legs.length();
        if (length < shortest_fellow || (!is_told && (legs.size() > 2 || is_named(survey, pair, Word::appendage))) ||
            trunk_length(survey, body.legs, pair) < shortest_trunk * body.legs.length() ||
            (!is_told && (!carries_limbs(survey, body.legs, {pair}) || chains_alongside(survey, pair) > 2)) ||
            std::ranges::any_of(legs, [&](const Limb& leg) { return overlap(survey, pair.limbs[0], leg); })) {
            continue;
        }
        const double score = pair.limbs[0].score - std::log(length) - std::abs(std::log(length / usual_length)) +
                             (is_told ? worth_of_sign : 0);
        if (!arms || score > best) {
            arms = pair;
            best = score;
        }
    }
    return arms ? name_arms(survey, *arms, legs) : std::vector<Arm>();
}

std::vector<int> find_spine(const Skeleton& skeleton, const Character& character) {
    const std::vector<Leg>& limbs = character.arms.empty() ? character.legs : character.arms;
    // Of two arms, or of the front pair of legs.
    const int fork = skeleton.common_ancestor(skeleton[limbs.front().hip].parent,
                                              skeleton[limbs[std::min<std::size_t>(1, limbs.size() - 1)].hip].parent);
    std::vector<int> spine = skeleton.with_ancestors({fork});
    // A joint that all the legs hang from is part of the pelvis.
    std::erase_if(spine, [&](int joint) {
        return !skeleton.is_under(joint, character.pelvis) ||
               std::ranges::all_of(character.legs, [&](const Leg& leg) { return skeleton.is_under(leg.hip, joint); });
    });
    return spine;
}

bool are_twins(const Survey& survey, const Limb& first, const Limb& second) {
    constexpr double same_place = 0.03;
    // A copy that is not in use, such as the FK leg of a rig in IK mode, shares only the hip.
    return survey.distance(first.hip, second.hip).median < same_place * first.length() &&
           std::abs(first.thigh - second.thigh) < same_place * first.length() &&
           std::abs(first.shin - second.shin) < same_place * first.length();
}

}  // namespace footplant::rig
