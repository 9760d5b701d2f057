#include "footplant/core/rig/bodies.h"

#include <cmath>
#include <numeric>

#include "footplant/core/rig/pair_traits.h"

namespace footplant::rig {
namespace {

/// The best pairs of a body, and of one joint of it, that are looked at. The rest is hair and fingers.
constexpr std::size_t most_pairs = 48;
constexpr std::ptrdiff_t most_pairs_at_anchor = 12;

/// What counts for or against a pair being legs. No one sign is enough, nor can one overrule all the others.
namespace worth {
constexpr double enough = 2.25;
constexpr double standing = 2;
constexpr double on_floor = 1;
constexpr double feet = 1.5;
constexpr double flexing = 0.75;
constexpr double carrying = 2;
constexpr double name = 2;
constexpr double size = 1;  // Per unit of the logarithm of its length over the longest pair's.
constexpr double fingers = 1.5;
constexpr double fan = 1.5;  // For each of a third and a fourth chain alongside.
constexpr double wide = 1;
constexpr double far_out = 2;
constexpr double outstretched = 3;
}  // namespace worth

/// Whether the pair is far out from the root of its body: atop a spine, as arms are, or on a longer limb, as fingers.
/// One long bone does not count, since it may lead from a root on the floor to the pelvis.
bool is_far_out(const Survey& survey, const LimbPair& pair) {
    // As shares of the limbs.
    constexpr double shortest_bone = 0.05;
    constexpr double longest_vertebra = 0.6;
    constexpr double shortest_spine = 0.55;
    constexpr int most_long_bones = 2;
    constexpr int most_steps = 32;
    double spine = 0;
    int long_bones = 0;
    int joint = pair.anchor;
    for (int step = 0; step < most_steps && joint != no_joint && !survey[joint].slides; ++step) {
        const double length = survey[joint].length / pair.length();
        long_bones += length > longest_vertebra ? 1 : 0;
        joint = survey[joint].parent;
        if (long_bones == 0 && length > shortest_bone) {
            spine = distance_from(survey, joint, pair) / pair.length();
        }
    }
    return spine > shortest_spine || long_bones > most_long_bones;
}

/// How far the ends stand from under the hips, as a share of the limb. Legs are inside a skirt.
double splay_of(const Survey& survey, const LimbPair& pair, Axis up) {
    const Vec3 upward = direction_of(up);
    return survey.mean([&](int pose) {
        const auto& [first, second] = pair.limbs;
        const Vec3 drop = survey.between(first.hip, first.ankle, pose) + survey.between(second.hip, second.ankle, pose);
        const Vec3 across = unit_or(survey.between(first.hip, second.hip, pose), Vec3::Zero());
        const double spread = std::abs(survey.between(first.ankle, second.ankle, pose).dot(across));
        return (drop.cross(upward).norm() + spread) / 2 / pair.length();
    });
}

/// The signs that a pair is legs, each from 0 to 1.
struct Signs {
    double stands = 0;
    double on_floor = 0;
    double feet = 0;
    double splay = 0;
    double outstretched = 0;  ///< Against: they stick straight out to the sides, as fins and wings do.
    bool carries = false;
    bool named = false;
};

Signs signs_of(const Survey& survey, const Trunk& body, std::optional<Axis> given_up) {
    constexpr double straight = radians(15);
    constexpr double bent = radians(55);
    constexpr double rest_alone = 0.6;
    constexpr double widest_splay = 0.6;
    constexpr double level_splay = 0.75;
    // Any pair of chains hangs along some axis, so an unusual one proves less.
    constexpr double odd_axis = 0.5;
    const UpEvidence& up = given_up ? body.up.at(static_cast<std::size_t>(*given_up))
                                    : *std::ranges::max_element(body.up, {}, &UpEvidence::weight);
    const bool is_usual = given_up || up.declared || up.axis == Axis::plus_y || up.axis == Axis::plus_z;
    const double stands = std::max(up.stands, up.rests ? rest_alone : 0);
    const auto& [first, second] = body.legs.limbs;
    // The sine of the angle by which each leans out.
    const double outward =
        (survey.distance(first.ankle, second.ankle).median - hip_span(survey, body.legs)) / 2 / body.legs.length();
    const double knee = survey.bend(first.hip, first.knee, first.ankle).median;
    return {.stands = is_usual ? stands : odd_axis * stands,
            .on_floor = up.stands * up.floor_at_zero,
            .feet = ramp((first.foot.bend + second.foot.bend) / 2, straight, bent),
            .splay = std::min(splay_of(survey, body.legs, up.axis), widest_splay),
            .outstretched =
                ramp(outward, widest_splay, level_splay) * (1 - ramp(std::max(knee, first.foot.bend), straight, bent)),
            .carries = carries_limbs(survey, body.legs, body.pairs),
            .named = is_named(survey, body.legs, Word::leg)};
}

double leg_weight(const Survey& survey, const Trunk& body, const Signs& signs) {
    constexpr double clear_flex = radians(40);
    // The span of the hips as a share of the limb: shoulders are wider than hips.
    constexpr double narrow = 0.45;
    constexpr double wide = 0.65;
    const LimbPair& pair = body.legs;
    double weight =
        worth::standing * signs.stands + worth::on_floor * signs.on_floor + worth::feet * signs.feet -
        worth::outstretched * signs.outstretched + worth::flexing * ramp(pair.flex(), 0, clear_flex) +
        worth::size * std::log(pair.length() / std::ranges::max(body.pairs, {}, &LimbPair::length).length());
    if (signs.named) {
        weight += worth::name;
    } else if (is_named(survey, pair, Word::arm) || is_named(survey, pair, Word::appendage)) {
        weight -= worth::name;
    }
    if (signs.carries) {
        return weight + worth::carrying;
    }
    const double width = hip_span(survey, pair) / pair.length();
    return weight - worth::wide * ramp(width, narrow, wide) * (1 - signs.on_floor) -
           worth::fan * std::min(chains_alongside(survey, pair), 2) * (1 - signs.on_floor / 2) -
           (has_fingers(survey, pair) ? worth::fingers : 0) - (is_far_out(survey, pair) ? worth::far_out : 0);
}

std::vector<std::string> clauses_of(const Signs& signs) {
    constexpr double clear = 0.5;
    std::vector<std::string> clauses;
    const auto add = [&](bool holds, const char* clause) {
        if (holds) {
            clauses.emplace_back(clause);
        }
    };
    add(true, "mirror each other");
    add(signs.stands > clear, "reach down to the ground");
    add(signs.feet > clear, "end in feet");
    add(signs.carries, "carry a trunk with other limbs");
    add(signs.named, "are named like legs");
    return clauses;
}

/// Parts the pairs into bodies, each around its longest pair that moves. Within a body they keep their order.
std::vector<std::vector<LimbPair>> group_by_trunk(const Survey& survey, const std::vector<LimbPair>& pairs) {
    std::vector<std::size_t> seeds(pairs.size());
    std::iota(seeds.begin(), seeds.end(), std::size_t{0});
    std::ranges::stable_sort(seeds, std::greater(), [&](std::size_t index) {
        const Limb& limb = pairs[index].limbs[0];
        return std::pair(std::max(survey[limb.hip].turn, survey[limb.knee].turn) > least_turn, pairs[index].length());
    });
    std::vector<std::vector<LimbPair>> groups;
    std::vector<bool> placed(pairs.size());
    for (const std::size_t seed : seeds) {
        if (placed[seed]) {
            continue;
        }
        std::vector<LimbPair>& group = groups.emplace_back();
        for (std::size_t index = 0; index < pairs.size(); ++index) {
            const LimbPair& pair = pairs[index];
            if (placed[index] || !share_a_trunk(survey, pairs[seed], pair)) {
                continue;
            }
            placed[index] = true;
            if (group.size() < most_pairs &&
                std::ranges::count(group, pair.anchor, &LimbPair::anchor) < most_pairs_at_anchor) {
                group.push_back(pair);
            }
        }
    }
    return groups;
}

/// Tries each pair as the legs, and keeps the best if it is good enough.
std::optional<Trunk> choose_legs(const Survey& survey, const std::vector<LimbPair>& pairs, std::optional<Axis> up) {
    // Between copies of one leg, the better reading wins.
    constexpr double worth_of_reading = 0.5;
    constexpr double cost_of_splay = 2;
    const Underside underside(survey, pairs);
    std::optional<Trunk> best;
    double best_rank = 0;
    Trunk body{.pairs = pairs};
    for (const LimbPair& pair : pairs) {
        body.legs = pair;
        body.up = weigh_axes(survey, pair, underside);
        const Signs signs = signs_of(survey, body, up);
        const double weight = leg_weight(survey, body, signs);
        const double rank =
            weight - cost_of_splay * signs.splay + worth_of_reading * (pair.limbs[0].score + pair.limbs[1].score);
        if (weight >= worth::enough && (!best || rank > best_rank)) {
            body.signs = clauses_of(signs);
            best = body;
            best_rank = rank;
        }
    }
    return best;
}

}  // namespace

std::vector<Trunk> find_bodies(const Survey& survey, const std::vector<LimbPair>& pairs, std::optional<Axis> up) {
    std::vector<Trunk> bodies;
    for (const std::vector<LimbPair>& fellows : group_by_trunk(survey, pairs)) {
        if (std::optional<Trunk> body = choose_legs(survey, fellows, up)) {
            bodies.push_back(std::move(*body));
        }
    }
    // The controls of a rig may form a body of their own beside the one that they drive.
    const auto is_mechanism = [&](const Trunk& body) { return is_named(survey, body.legs, Word::helper); };
    if (!std::ranges::all_of(bodies, is_mechanism)) {
        std::erase_if(bodies, is_mechanism);
    }
    std::ranges::sort(bodies, {}, [](const Trunk& body) { return body.legs.limbs[0].hip; });
    return bodies;
}

}  // namespace footplant::rig
