// The legs, arms and spine that the user names.

#include "footplant/core/motion/text.h"
#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// How messages speak of a kind of limb.
struct LimbKind {
    const char* name;
    const char* top;
    const char* no_length;
    const char* usage;
    std::size_t max_joints;

    [[nodiscard]] std::string flag(const std::string& limb) const { return "--" + std::string(name) + " " + limb; }
};

constexpr LimbKind leg_kind = {"leg", "hip",
                               "its thigh or shin has no length; name the joints at the hip, the knee and the ankle",
                               "a leg is a name and three or four joints; write NAME=HIP,KNEE,ANKLE[,TOE]", 4};
constexpr LimbKind arm_kind = {
    "arm", "shoulder", "one of its bones has no length; name the joints at the shoulder, the elbow and the wrist",
    "an arm is a name and three joints; write NAME=SHOULDER,ELBOW,WRIST", 3};

[[noreturn]] void refuse(const std::string& flag, const std::string& problem) {
    throw Error(flag + ": " + problem);
}

std::string normalised(std::string_view name) {
    return in_lower_case(std::string(bare_name(name)));
}

std::string spelling_advice(const SkeletonStats& stats, const std::string& name) {
    const std::string wanted = normalised(name);
    std::size_t least = wanted.size() / 3 + 1;
    int nearest = no_joint;
    for (int joint = 0; joint < stats.size(); ++joint) {
        const std::string other = normalised(stats.skeleton()[joint].name);
        if (stats.skeleton()[joint].is_end_site || other.size() > 2 * wanted.size()) {
            continue;
        }
        if (const std::size_t distance = edit_distance(wanted, other); distance < least) {
            least = distance;
            nearest = joint;
        }
    }
    return nearest == no_joint ? "give the names as the file has them" : "did you mean " + stats.quoted(nearest) + "?";
}

/// The joints with exactly this name, or else with it but for namespace and letter case. Bones go before meshes.
std::vector<int> joints_named(const SkeletonStats& stats, const std::string& flag, const std::string& name) {
    std::vector<int> exact;
    std::vector<int> loose;
    const std::string wanted = normalised(name);
    const bool has_namespace = bare_name(name).size() != name.size();
    for (int joint = 0; joint < stats.size(); ++joint) {
        const Joint& candidate = stats.skeleton()[joint];
        if (!candidate.is_end_site && candidate.name == name) {
            exact.push_back(joint);
        } else if (!candidate.is_end_site && !has_namespace && normalised(candidate.name) == wanted) {
            loose.push_back(joint);
        }
    }
    std::vector<int> joints = exact.empty() ? loose : exact;
    if (joints.empty()) {
        refuse(flag, "no joint is named '" + name + "'; " + spelling_advice(stats, name));
    }
    const auto is_attachment = [&](int joint) { return stats[joint].is_attachment; };
    if (!std::ranges::all_of(joints, is_attachment)) {
        std::erase_if(joints, is_attachment);
    }
    return joints;
}

/// The first of `joints` that is a descendant of `above`, or `no_joint`.
int first_under(const Skeleton& skeleton, const std::vector<int>& joints, int above) {
    const auto found =
        std::ranges::find_if(joints, [&](int joint) { return joint != above && skeleton.is_under(joint, above); });
    return found == joints.end() ? no_joint : *found;
}

/// The one of `joints` outside the leg that keeps its distance from the knee, as a detached foot does.
int detached_foot(const SkeletonStats& stats, const std::vector<int>& joints, int hip, int knee) {
    constexpr double max_pull = 0.2;
    constexpr double longest_shin = 4;
    const Skeleton& skeleton = stats.skeleton();
    int foot = no_joint;
    double nearest = longest_shin * stats.distance(hip, knee).median;
    for (const int candidate : joints) {
        const Summary shin = stats.distance(knee, candidate);
        if (!skeleton.is_under(knee, candidate) && !skeleton.is_under(candidate, hip) && shin.median < nearest &&
            shin.spread() <= max_pull * shin.median) {
            foot = candidate;
            nearest = shin.median;
        }
    }
    return foot;
}

/// Each chain of joints that has the names of `leg`.
std::vector<Limb> limbs_named(const SkeletonStats& stats, const LegOverride& leg, const LimbKind& kind) {
    constexpr std::size_t without_toe = 3;
    const std::string flag = kind.flag(leg.name);
    if (leg.name.empty() || leg.joints.size() < without_toe || leg.joints.size() > kind.max_joints) {
        refuse(flag, kind.usage);
    }
    const Skeleton& skeleton = stats.skeleton();
    std::vector<std::vector<int>> named;
    named.reserve(leg.joints.size());
    for (const std::string& name : leg.joints) {
        named.push_back(joints_named(stats, flag, name));
    }
    std::vector<Limb> limbs;
    std::size_t broken = 1;  // The deepest link that failed.
    for (const int hip : named[0]) {
        const int knee = first_under(skeleton, named[1], hip);
        int ankle = first_under(skeleton, named[2], knee);
        if (knee != no_joint && ankle == no_joint) {
            ankle = detached_foot(stats, named[2], hip, knee);
        }
        const int toe = named.size() > without_toe ? first_under(skeleton, named.back(), ankle) : no_joint;
        if (ankle == no_joint || (named.size() > without_toe && toe == no_joint)) {
            broken = std::max<std::size_t>(broken, knee == no_joint ? 1 : ankle == no_joint ? 2 : without_toe);
            continue;
        }
        limbs.push_back(measure_limb(stats, hip, knee, ankle));
        limbs.back().foot.toe = toe;
        limbs.back().name = leg.name;
        if (limbs.back().thigh <= 0 || limbs.back().shin <= 0) {
            refuse(flag, kind.no_length);
        }
    }
    if (limbs.empty()) {
        refuse(flag, "'" + leg.joints[broken] + "' does not hang from '" + leg.joints[broken - 1] +
                         "'; name the joints of one " + kind.name + ", from the " + kind.top + " down");
    }
    return limbs;
}

/// Whether two legs are one character's: they start side by side, or their common ancestor is inside the body.
bool are_of_one_body(const SkeletonStats& stats, const Limb& first, const Limb& second) {
    const Skeleton& skeleton = stats.skeleton();
    const int fork = skeleton.common_ancestor(first.hip, second.hip);
    if (fork == no_joint) {
        return false;
    }
    const auto off_body = [&](int pose) {
        return distance_to_segment(stats.at(fork, pose), stats.at(first.hip, pose), stats.at(second.hip, pose)) /
               std::max(first.length(), stats.between(first.ankle, fork, pose).norm());
    };
    return fork == skeleton[first.hip].parent || fork == skeleton[second.hip].parent ||
           stats.distance(first.hip, second.hip).high < body_radius * first.length() ||
           stats.summarise(off_body).high < body_radius;
}

/// The limbs that are of one body with the first of `rest`, directly or through others. They are taken out of it.
std::vector<Limb> take_body(const SkeletonStats& stats, std::vector<Limb>& rest) {
    std::vector<Limb> body = {rest.front()};
    rest.erase(rest.begin());
    for (std::size_t known = 0; known < body.size(); ++known) {
        const Limb own = body[known];
        const auto joined = std::ranges::stable_partition(rest, [&](const Limb& other) {
            return !are_of_one_body(stats, own, other) && !are_of_one_body(stats, other, own);
        });
        body.insert(body.end(), joined.begin(), joined.end());
        rest.erase(joined.begin(), joined.end());
    }
    return body;
}

/// By its name alone, the place that a leg would have among those that are found: front before middle before hind, and
/// left before right.
auto place_by_name(const Limb& given) {
    const std::string name = normalised(given.name);
    std::string pair = name;
    for (const std::string_view side : {"left", "right", "l", "r"}) {
        for (std::size_t at = pair.find(side); at != std::string::npos; at = pair.find(side)) {
            pair.erase(at, side.size());
        }
    }
    return std::tuple(pair.find('f') == std::string::npos, pair.find('m') == std::string::npos, pair, name, given.name);
}

/// The body around `legs`. Throws Error if two of them share joints or a name.
DetectedBody body_around(const SkeletonStats& stats, std::vector<Limb> legs, const std::vector<LimbPair>& pairs) {
    std::ranges::stable_sort(legs, {}, place_by_name);
    for (auto leg = legs.begin(); leg != legs.end(); ++leg) {
        for (auto other = legs.begin(); other != leg; ++other) {
            if (are_nested(stats.skeleton(), *leg, *other) || leg->ankle == other->ankle) {
                refuse(leg_kind.flag(leg->name),
                       "it shares joints with the leg '" + other->name + "'; give each leg its own");
            }
            if (leg->name == other->name) {
                refuse(leg_kind.flag(leg->name),
                       "two legs of one character have this name; give each leg its own name and joints");
            }
        }
    }
    // The first two legs, or the only one twice.
    const LimbPair main_legs{{legs.front(), legs[legs.size() > 1 ? 1 : 0]}, fork_of_hips(stats.skeleton(), legs, 2)};
    std::vector<LimbPair> own = {main_legs};
    std::ranges::copy_if(pairs, std::back_inserter(own),
                         [&](const LimbPair& pair) { return share_a_trunk(stats, main_legs, pair); });
    return {own, main_legs, weigh_axes(stats, main_legs, bounds_of(stats, own)), std::move(legs)};
}

}  // namespace

std::vector<DetectedBody> given_bodies(const SkeletonStats& stats, const std::vector<LimbPair>& pairs,
                                       const std::vector<LegOverride>& given) {
    std::vector<Limb> rest;
    for (const LegOverride& leg : given) {
        std::ranges::move(limbs_named(stats, leg, leg_kind), std::back_inserter(rest));
    }
    std::ranges::stable_sort(rest, {}, &Limb::hip);
    std::vector<DetectedBody> bodies;
    while (!rest.empty()) {
        bodies.push_back(body_around(stats, take_body(stats, rest), pairs));
    }
    return bodies;
}

void add_given_arms(const SkeletonStats& stats, const std::vector<LegOverride>& given,
                    std::vector<Character>& characters) {
    const Skeleton& skeleton = stats.skeleton();
    for (const LegOverride& arm : given) {
        for (const Limb& limb : limbs_named(stats, arm, arm_kind)) {
            const auto owner = std::ranges::find_if(
                characters, [&](const Character& character) { return skeleton.is_under(limb.hip, character.pelvis); });
            if (owner == characters.end()) {
                refuse(arm_kind.flag(arm.name),
                       stats.quoted(limb.hip) + " hangs from no pelvis; name an arm of a body");
            }
            const auto is_shared = [&](const Leg& other) { return are_nested(skeleton, limb, other); };
            if (std::ranges::any_of(owner->legs, is_shared) || std::ranges::any_of(owner->arms, is_shared) ||
                std::ranges::count(owner->arms, arm.name, &Arm::name) > 0) {
                refuse(arm_kind.flag(arm.name),
                       "it shares its joints or its name with another limb; give each its own");
            }
            owner->arms.push_back(limb.as_arm());
        }
    }
}

std::vector<int> given_spine(const SkeletonStats& stats, const std::vector<std::string>& given,
                             const Character& character) {
    const Skeleton& skeleton = stats.skeleton();
    std::vector<int> spine;
    for (const std::string& name : given) {
        const int above = spine.empty() ? character.pelvis : spine.back();
        const int joint = first_under(skeleton, joints_named(stats, "--spine", name), above);
        const auto is_in = [&](const Leg& limb) { return skeleton.is_under(joint, limb.hip); };
        if (joint == no_joint || std::ranges::any_of(character.legs, is_in) ||
            std::ranges::any_of(character.arms, is_in)) {
            refuse("--spine", "'" + name + "' is no joint of the trunk that hangs from " + stats.quoted(above) +
                                  "; name those above the pelvis, from the lowest up");
        }
        spine.push_back(joint);
    }
    return spine;
}

}  // namespace footplant::rig
