// What a body has beside its main legs: more legs, arms and a spine.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// Whether the body rests on `other` as well as on `legs` at `pose`.
bool bears_weight(const SkeletonStats& stats, const LimbPair& legs, const LimbPair& other, Axis up, int pose) {
    // As shares of the limbs.
    constexpr double max_foot_height = 0.35;
    constexpr double min_hip_height = 0.2;
    constexpr double min_support_length = 0.45;
    // Rise over run of the trunk. That of a sitting dog is steep.
    constexpr double max_slope = 1.5;
    const Vec3 upward = direction_of(up);
    const double foot = foot_height(stats, other, up, pose);
    const bool is_raised = other.centre(stats, pose).dot(upward) - foot > min_hip_height * other.length() ||
                           is_arched(stats, other, up, pose);
    const bool is_level = std::abs(foot - foot_height(stats, legs, up, pose)) <=
                          max_foot_height * std::min(legs.length(), other.length());
    const Vec3 trunk = legs.trunk_to(stats, other, pose);
    const double rise = std::abs(trunk.dot(upward));
    const double run = (trunk - trunk.dot(upward) * upward).norm();
    // A cartoon's trunk may be short, over feet that are well apart.
    const double stance = stats.between(legs.limbs[0].end(), other.limbs[0].end(), pose).cross(upward).norm();
    const bool is_long = std::max(run, std::min(stance, 1.5 * run)) > min_support_length * legs.length();
    return is_raised && is_level && rise < max_slope * run &&
           (is_long || (sprawls(stats, legs, pose) && sprawls(stats, other, pose)));
}

/// Whether `other` are arms by the build of the body, whatever it does with them.
bool is_biped(const SkeletonStats& stats, const LimbPair& legs, const LimbPair& other, std::optional<Axis> rest_up) {
    // People have arms and a trunk of about 0.65 of their legs. Animals have one or the other longer.
    constexpr double max_arm = 0.8;
    constexpr double max_trunk = 0.85;
    constexpr double max_lean = radians(25);
    const double trunk = trunk_length(stats, legs, other) / legs.length();
    return (other.length() < max_arm * legs.length() && trunk < max_trunk && other.fork != legs.fork) ||
           (rest_up && trunk > min_trunk &&
            angle_between(legs.trunk_to(stats, other, stats.rest()), direction_of(*rest_up)) < max_lean);
}

bool is_walked_on(const SkeletonStats& stats, const DetectedBody& body, const LimbPair& other, Axis up) {
    constexpr double min_share_of_poses = 0.4;
    constexpr double min_alignment = 0.7;
    constexpr double min_flex_ratio = 0.1;
    constexpr double max_width_ratio = 2.5;
    constexpr double wide_for_the_legs = 0.6;
    const LimbPair& legs = body.main_legs;
    const auto at_rest = std::ranges::find_if(body.up, &UpEvidence::stands_at_rest);
    const std::optional<Axis> rest_up = at_rest != body.up.end() ? std::optional(at_rest->axis) : std::nullopt;
    // Straps and cloth may touch the ground too, but do not bend in step with the legs.
    const bool is_stiff = legs.flex() > clear_motion && other.flex() < min_flex_ratio * legs.flex();
    const double alignment = stats.mean([&](int pose) {
        return std::abs(cosine(stats.between(legs.limbs[0].hip, legs.limbs[1].hip, pose),
                               stats.between(other.limbs[0].hip, other.limbs[1].hip, pose)));
    });
    // Chains that start much further apart than the legs do are on two bodies, such as the tails of two characters.
    const bool is_split =
        other.width(stats) > std::max(max_width_ratio * legs.width(stats), wide_for_the_legs * legs.length());
    if (other.length() < min_other_limb * legs.length() || alignment < min_alignment || is_split ||
        (!other.is_named(stats, Word::leg) &&
         (is_stiff || other.is_named(stats, Word::appendage) || is_biped(stats, legs, other, rest_up)))) {
        return false;
    }
    const auto bears_at_rest = [&](Axis axis) { return bears_weight(stats, legs, other, axis, stats.rest()); };
    return bears_at_rest(up) || bears_at_rest(rest_up.value_or(up)) ||
           stats.mean([&](int pose) { return bears_weight(stats, legs, other, up, pose); }) > min_share_of_poses;
}

/// A copy that is not in use, such as the FK leg of a rig in IK mode, shares only its hip and its lengths.
bool are_copies(const SkeletonStats& stats, const Limb& first, const Limb& second) {
    return std::max({stats.distance(first.hip, second.hip).median, std::abs(first.thigh - second.thigh),
                     std::abs(first.shin - second.shin)}) < same_place * first.length();
}

/// Whether `pair` is a copy of any of `limbs`, or is nested with one.
bool overlaps_any(const SkeletonStats& stats, const LimbPair& pair, const auto& limbs) {
    const Limb& own = pair.limbs[0];
    return std::ranges::any_of(limbs, [&](const Limb& limb) {
        return are_nested(stats.skeleton(), own, limb) || stats.skeleton().is_under(own.hip, limb.ankle) ||
               are_copies(stats, own, limb);
    });
}

/// Warns if another chain moves with a leg: the skin may follow that one.
void warn_of_copy(const SkeletonStats& stats, const Limb& leg, const std::vector<LimbPair>& pairs,
                  std::vector<Warning>& warnings) {
    for (const LimbPair& pair : pairs) {
        for (const Limb& other : pair.limbs) {
            if (other.knee != leg.knee && !leg.is_named(stats, Word::deform) && are_copies(stats, leg, other) &&
                stats.distance(leg.ankle, other.ankle).median < same_place * leg.length()) {
                warnings.push_back({.code = "twin_leg",
                                    .message = "the chain at " + stats.quoted(other.hip) + " moves with the leg at " +
                                               stats.quoted(leg.hip) +
                                               " and is left as it is; if the skin follows it, name it with --leg",
                                    .foot = leg.name});
                return;
            }
        }
    }
}

/// Where both legs of a pair have three long bones, keeps the lower two.
void drop_upper_bones(const SkeletonStats& stats, Limb& left, Limb& right, std::vector<std::string>& reasons) {
    Limb lower_left = lowest_two_bones(stats, left);
    Limb lower_right = lowest_two_bones(stats, right);
    if (lower_left.hip != left.hip && lower_right.hip != right.hip) {
        reasons.push_back("The " + left.name + " and " + right.name +
                          " legs have three long bones, of which the lower two are bent.");
        lower_left.name = left.name;
        lower_right.name = right.name;
        left = lower_left;
        right = lower_right;
    }
}

}  // namespace

void find_all_legs(const SkeletonStats& stats, Axis up, DetectedBody& body, std::vector<Warning>& warnings) {
    std::vector<LimbPair> candidates = body.pairs;
    std::ranges::stable_sort(candidates, std::greater(), [](const LimbPair& pair) { return pair.limbs[0].score; });
    std::vector<LimbPair> chosen = {body.main_legs};
    for (const LimbPair& other : candidates) {
        const auto overlaps = [&](const LimbPair& known) { return overlaps_any(stats, other, known.limbs); };
        if (std::ranges::none_of(chosen, overlaps) && is_walked_on(stats, body, other, up)) {
            chosen.push_back(other);
            body.reasons.push_back(describe(stats, other) +
                                   " are legs too: the body is built to stand on them as well.");
        }
    }
    body.legs = name_legs(stats, chosen, up);
    const bool are_named =
        std::ranges::all_of(chosen, [&](const LimbPair& pair) { return pair.named_side(stats) != 0; });
    body.reasons.emplace_back(are_named
                                  ? "Left and right are as the joints are named."
                                  : "Left and right come from the way the body faces, since the names do not say.");
    for (std::size_t left = 0; left < body.legs.size(); left += 2) {
        drop_upper_bones(stats, body.legs[left], body.legs[left + 1], body.reasons);
    }
    std::ranges::for_each(body.legs, [&](const Limb& leg) { warn_of_copy(stats, leg, body.pairs, warnings); });
}

std::vector<Limb> find_arms(const SkeletonStats& stats, const DetectedBody& body) {
    constexpr double usual_length = 0.65;  // As a share of the legs. Wings and capes are longer.
    const LimbPair& legs = body.main_legs;
    const LimbPair* arms = nullptr;
    double best = 0;
    for (const LimbPair& pair : body.pairs) {
        const bool looks_like_arms = pair.is_named(stats, Word::arm) || has_fingers(stats, pair);
        const bool could_be_arms =
            looks_like_arms || (body.legs.size() <= 2 && !pair.is_named(stats, Word::appendage) &&
                                carries(stats, legs, pair) && chains_alongside(stats, pair) <= 2);
        const double length = pair.length() / legs.length();
        const double score = pair.limbs[0].score - std::log(length) - std::abs(std::log(length / usual_length)) +
                             (looks_like_arms ? 1 : 0);
        if (could_be_arms && length >= min_other_limb && trunk_length(stats, legs, pair) >= min_trunk * legs.length() &&
            !overlaps_any(stats, pair, body.legs) && (arms == nullptr || score > best)) {
            arms = &pair;
            best = score;
        }
    }
    return arms != nullptr ? name_arms(stats, *arms, body.legs) : std::vector<Limb>();
}

std::vector<int> find_spine(const Skeleton& skeleton, const Character& character) {
    // Up to two arms, or to the front pair of legs.
    std::vector<int> spine =
        skeleton.with_ancestors({fork_of_hips(skeleton, character.arms.empty() ? character.legs : character.arms, 2)});
    // An ancestor of all the legs is part of the pelvis.
    std::erase_if(spine, [&](int joint) {
        return !skeleton.is_under(joint, character.pelvis) ||
               std::ranges::all_of(character.legs, [&](const Leg& leg) { return skeleton.is_under(leg.hip, joint); });
    });
    return spine;
}

}  // namespace footplant::rig
