// Groups the pairs of limbs into bodies, and finds in each the pair that is most surely legs.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// As a share of the limb. Ends that stand further out than this from under the hips are not those of upright legs.
constexpr double max_splay = 0.6;

/// Each group is gathered around its longest pair that moves. Within a group the pairs keep their order.
std::vector<std::vector<LimbPair>> group_by_trunk(const SkeletonStats& stats, const std::vector<LimbPair>& pairs) {
    // Only the best pairs of a body, and of one joint of it, are kept. The rest are hair and fingers.
    constexpr std::size_t max_pairs = 48;
    constexpr std::ptrdiff_t max_pairs_at_fork = 12;
    std::vector<int> seeds = tabulate<int>(count(pairs), std::identity());
    std::ranges::stable_sort(seeds, std::greater(), [&](int index) {
        const Limb& limb = pairs[index].limbs[0];
        return std::pair(stats[limb.hip].rotates() || stats[limb.knee].rotates(), pairs[index].length());
    });
    std::vector<std::vector<LimbPair>> groups;
    std::vector<bool> is_grouped(pairs.size());
    for (const int seed : seeds) {
        if (is_grouped[seed]) {
            continue;
        }
        std::vector<LimbPair>& group = groups.emplace_back();
        for (int index = 0; index < count(pairs); ++index) {
            const LimbPair& pair = pairs[index];
            if (is_grouped[index] || !share_a_trunk(stats, pairs[seed], pair)) {
                continue;
            }
            is_grouped[index] = true;
            if (group.size() < max_pairs && std::ranges::count(group, pair.fork, &LimbPair::fork) < max_pairs_at_fork) {
                group.push_back(pair);
            }
        }
    }
    return groups;
}

/// Whether the pair is far from the root of its body: atop a spine, as arms are, or on a longer limb, as fingers are.
/// One long bone does not count, since it may lead from a root on the floor to the pelvis.
bool is_distal(const SkeletonStats& stats, const LimbPair& pair) {
    // As shares of the limbs.
    constexpr double min_bone = 0.05;
    constexpr double max_vertebra = 0.6;
    constexpr double min_spine = 0.55;
    constexpr int max_long_bones = 2;
    constexpr int max_steps = 32;
    double spine = 0;
    int long_bones = 0;
    for (int step = 0, joint = pair.fork; step < max_steps && joint != no_joint && !stats[joint].translates; ++step) {
        const double length = stats[joint].length / pair.length();
        long_bones += length > max_vertebra ? 1 : 0;
        joint = stats[joint].parent;
        if (long_bones == 0 && length > min_bone) {
            spine = distance_from(stats, joint, pair) / pair.length();
        }
    }
    return spine > min_spine || long_bones > max_long_bones;
}

/// How far the ends stand from under the hips, as a share of the limb. Legs are inside a skirt.
double splay_of(const SkeletonStats& stats, const LimbPair& pair, Axis up) {
    return stats.mean([&](int pose) {
        const auto& [first, second] = pair.limbs;
        const Vec3 drop = stats.between(first.hip, first.ankle, pose) + stats.between(second.hip, second.ankle, pose);
        const double spread = std::abs(stats.between(first.ankle, second.ankle, pose).dot(pair.across(stats, pose)));
        return (drop.cross(direction_of(up)).norm() + spread) / 2 / pair.length();
    });
}

/// What speaks for and against `pair`, which is one of `group`, being legs. No one cue is enough, nor can one overrule
/// all the others.
std::vector<Cue> leg_cues(const SkeletonStats& stats, const LimbPair& pair, const std::vector<LimbPair>& group,
                          const UpEvidence& up, bool is_up_given) {
    constexpr double straight = radians(15);
    constexpr double bent = radians(55);
    constexpr double clear_flex = radians(40);
    constexpr double level_splay = 0.75;
    // Standing counts for less if only the rest pose does, and along an unusual axis: any chains hang along some axis.
    constexpr double rest_alone = 0.6;
    constexpr double odd_axis = 0.5;
    // The width of the hips as a share of the limb: shoulders are wider.
    constexpr double narrow = 0.45;
    constexpr double wide = 0.65;
    const auto& [first, second] = pair.limbs;
    const bool is_usual_axis = is_up_given || up.is_declared || up.axis == Axis::plus_y || up.axis == Axis::plus_z;
    const double stands = (is_usual_axis ? 1 : odd_axis) * std::max(up.stands, up.stands_at_rest ? rest_alone : 0);
    const double on_floor = up.stands * up.floor_at_zero;
    // Fins and wings stick straight out to the sides. This is the sine of the angle by which each leans out.
    const double outward = (stats.distance(first.ankle, second.ankle).median - pair.width(stats)) / 2 / pair.length();
    const double sharpest_bend = std::max(stats.bend(first.hip, first.knee, first.ankle).median, first.foot.bend);
    const bool carries_limbs =
        std::ranges::any_of(group, [&](const LimbPair& other) { return carries(stats, pair, other); });
    const bool is_named_leg = pair.is_named(stats, Word::leg);
    std::vector<Cue> cues = {
        {0, true, "mirror each other"},
        {2, stands, "reach down to the ground"},
        {1, on_floor},
        {1.5, ramp((first.foot.bend + second.foot.bend) / 2, straight, bent), "end in feet"},
        {-3, ramp(outward, max_splay, level_splay) * (1 - ramp(sharpest_bend, straight, bent))},
        {0.75, ramp(pair.flex(), 0, clear_flex)},
        {1, std::log(pair.length() / std::ranges::max_element(group, {}, &LimbPair::length)->length())},
        {2, carries_limbs, "carry a trunk with other limbs"},
        {2, is_named_leg, "are named like legs"},
        {-2, !is_named_leg && (pair.is_named(stats, Word::arm) || pair.is_named(stats, Word::appendage))}};
    if (!carries_limbs) {
        cues.insert(cues.end(), {{-1, ramp(pair.width(stats) / pair.length(), narrow, wide) * (1 - on_floor)},
                                 {-1.5, std::min(chains_alongside(stats, pair), 2) * (1 - on_floor / 2)},
                                 {-1.5, has_fingers(stats, pair)},
                                 {-2, is_distal(stats, pair)}});
    }
    return cues;
}

/// Tries each pair as the legs, and keeps the best if it is good enough.
std::optional<DetectedBody> choose_legs(const SkeletonStats& stats, const std::vector<LimbPair>& group,
                                        std::optional<Axis> given_up) {
    constexpr double min_score = 2.25;
    const LimbBounds bounds = bounds_of(stats, group);
    std::optional<DetectedBody> best;
    double best_rank = 0;
    for (const LimbPair& pair : group) {
        const UpEvidences axes = weigh_axes(stats, pair, bounds);
        const UpEvidence& up = given_up ? axes.at(static_cast<std::size_t>(*given_up))
                                        : *std::ranges::max_element(axes, {}, &UpEvidence::score);
        const std::vector<Cue> cues = leg_cues(stats, pair, group, up, given_up.has_value());
        // Between copies of one leg, the better candidate wins.
        const double rank = score_of({{1, score_of(cues)},
                                      {-2, std::min(splay_of(stats, pair, up.axis), max_splay)},
                                      {0.5, pair.limbs[0].score + pair.limbs[1].score}});
        if (score_of(cues) >= min_score && (!best || rank > best_rank)) {
            best = {group, pair, axes, {}, {describe(stats, pair) + " are legs: they " + clauses_of(cues) + "."}};
            best_rank = rank;
        }
    }
    return best;
}

}  // namespace

std::vector<DetectedBody> find_bodies(const SkeletonStats& stats, const std::vector<LimbPair>& pairs,
                                      std::optional<Axis> up) {
    std::vector<DetectedBody> bodies;
    for (const std::vector<LimbPair>& group : group_by_trunk(stats, pairs)) {
        if (std::optional<DetectedBody> body = choose_legs(stats, group, up)) {
            bodies.push_back(std::move(*body));
        }
    }
    // The controls of a rig may form a body of their own beside the one that they drive.
    const auto is_control_rig = [&](const DetectedBody& body) { return body.main_legs.is_named(stats, Word::helper); };
    if (!std::ranges::all_of(bodies, is_control_rig)) {
        std::erase_if(bodies, is_control_rig);
    }
    std::ranges::sort(bodies, {}, [](const DetectedBody& body) { return body.main_legs.limbs[0].hip; });
    return bodies;
}

}  // namespace footplant::rig
