#include "footplant/core/rig/bodies.h"

#include <cmath>
#include <numeric>

namespace footplant::rig {
namespace {

/// The best pairs of a body, and of one joint of it, that are looked at. The rest is hair and fingers.
constexpr std::size_t most_pairs = 48;
constexpr std::ptrdiff_t most_pairs_at_anchor = 12;
/// A pair shorter than this share of another is no match for it: not its arms, nor more legs.
constexpr double shortest_fellow = 0.35;
/// Pairs nearer than this share of a limb start from the same part of the trunk.
constexpr double shortest_trunk = 0.3;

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

/// Whether it ends in three or more chains that are too long for toes.
bool has_fingers(const Survey& survey, const LimbPair& pair) {
    constexpr double shortest = 0.1;
    const auto is_finger = [&](int child) { return survey[child].reach > shortest * pair.length(); };
    return std::ranges::count_if(survey[pair.limbs[0].ankle].children, is_finger) > 2;
}

/// How many chains of like length run alongside the pair from its anchor, as the fingers of a hand do.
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

/// Whether a spine leads from the pair up to another one. Skeletons are rooted at the hips.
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

std::optional<LimbPair> find_arms(const Survey& survey, const Trunk& body, const std::vector<Limb>& legs) {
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
    return arms;
}

bool are_twins(const Survey& survey, const Limb& first, const Limb& second) {
    constexpr double same_place = 0.03;
    // A copy that is not in use, such as the FK leg of a rig in IK mode, shares only the hip.
    return survey.distance(first.hip, second.hip).median < same_place * first.length() &&
           std::abs(first.thigh - second.thigh) < same_place * first.length() &&
           std::abs(first.shin - second.shin) < same_place * first.length();
}

}  // namespace footplant::rig
