#include "footplant/core/rig/given_legs.h"

#include "footplant/core/motion/text.h"

namespace footplant::rig {
namespace {

/// How a message speaks of a kind of limb.
struct LimbWords {
    std::string limb;
    std::string top;
    std::string bones;
    std::string form;
    std::size_t most_joints = 0;

    [[nodiscard]] std::string flag(const LegOverride& given) const { return "--" + limb + " " + given.name; }
};

LimbWords leg_words() {
    return {"leg", "hip", "its thigh or shin has no length; name the joints at the hip, the knee and the ankle",
            "a leg is a name and three or four joints; write NAME=HIP,KNEE,ANKLE[,TOE]", 4};
}

LimbWords arm_words() {
    return {"arm", "shoulder",
            "one of its bones has no length; name the joints at the shoulder, the elbow and the wrist",
            "an arm is a name and three joints; write NAME=SHOULDER,ELBOW,WRIST", 3};
}

[[noreturn]] void refuse(const std::string& flag, const std::string& problem) {
    throw Error(flag + ": " + problem);
}

std::string folded(std::string_view name) {
    return in_lower_case(std::string(bare_name(name)));
}

std::string advice_on(const Survey& survey, const std::string& name) {
    const std::string wanted = folded(name);
    std::size_t least = wanted.size() / 3 + 1;
    int nearest = no_joint;
    for (int joint = 0; joint < survey.size(); ++joint) {
        const std::string other = folded(survey.skeleton()[joint].name);
        if (survey.skeleton()[joint].is_end_site || other.size() > 2 * wanted.size()) {
            continue;
        }
        if (const std::size_t distance = edit_distance(wanted, other); distance < least) {
            least = distance;
            nearest = joint;
        }
    }
    return nearest == no_joint ? "give the names as the file has them" : "did you mean " + survey.quoted(nearest) + "?";
}

/// The joints with exactly this name, or else with it but for namespace and letter case. Bones go before meshes.
std::vector<int> joints_named(const Survey& survey, const std::string& flag, const std::string& name) {
    std::vector<int> exact;
    std::vector<int> loose;
    const std::string wanted = folded(name);
    const bool has_namespace = bare_name(name).size() != name.size();
    for (int joint = 0; joint < survey.size(); ++joint) {
        const Joint& candidate = survey.skeleton()[joint];
        if (!candidate.is_end_site && candidate.name == name) {
            exact.push_back(joint);
        } else if (!candidate.is_end_site && !has_namespace && folded(candidate.name) == wanted) {
            loose.push_back(joint);
        }
    }
    std::vector<int> joints = exact.empty() ? loose : exact;
    if (joints.empty()) {
        refuse(flag, "no joint is named '" + name + "'; " + advice_on(survey, name));
    }
    const auto is_scenery = [&](int joint) { return survey[joint].is_scenery; };
    if (!std::ranges::all_of(joints, is_scenery)) {
        std::erase_if(joints, is_scenery);
    }
    return joints;
}

/// The first of `joints` that hangs from `above`, or `no_joint`.
int first_under(const Skeleton& skeleton, const std::vector<int>& joints, int above) {
    const auto found =
        std::ranges::find_if(joints, [&](int joint) { return joint != above && skeleton.is_under(joint, above); });
    return found == joints.end() ? no_joint : *found;
}

/// The one of `joints` outside the leg that keeps its distance from the knee, as a detached foot does.
int detached_foot(const Survey& survey, const std::vector<int>& joints, int hip, int knee) {
    constexpr double most_pull = 0.2;
    constexpr double longest_shin = 4;
    const Skeleton& skeleton = survey.skeleton();
    int foot = no_joint;
    double nearest = longest_shin * survey.distance(hip, knee).median;
    for (const int candidate : joints) {
        const Summary shin = survey.distance(knee, candidate);
        if (!skeleton.is_under(knee, candidate) && !skeleton.is_under(candidate, hip) && shin.median < nearest &&
            shin.spread() <= most_pull * shin.median) {
            foot = candidate;
            nearest = shin.median;
        }
    }
    return foot;
}

/// Each chain of joints that has the names of `leg`.
std::vector<Limb> limbs_named(const Survey& survey, const LegOverride& leg, const LimbWords& words) {
    constexpr std::size_t without_toe = 3;
    const std::string flag = words.flag(leg);
    if (leg.name.empty() || leg.joints.size() < without_toe || leg.joints.size() > words.most_joints) {
        refuse(flag, words.form);
    }
    const Skeleton& skeleton = survey.skeleton();
    std::vector<std::vector<int>> named;
    named.reserve(leg.joints.size());
    for (const std::string& name : leg.joints) {
        named.push_back(joints_named(survey, flag, name));
    }
    std::vector<Limb> limbs;
    std::size_t broken = 1;  // The deepest link that failed.
    for (const int hip : named[0]) {
        const int knee = first_under(skeleton, named[1], hip);
        int ankle = first_under(skeleton, named[2], knee);
        if (knee != no_joint && ankle == no_joint) {
            ankle = detached_foot(survey, named[2], hip, knee);
        }
        const int toe = named.size() > without_toe ? first_under(skeleton, named.back(), ankle) : no_joint;
        if (ankle == no_joint || (named.size() > without_toe && toe == no_joint)) {
            broken = std::max<std::size_t>(broken, knee == no_joint ? 1 : ankle == no_joint ? 2 : without_toe);
            continue;
        }
        limbs.push_back(measure_limb(survey, hip, knee, ankle));
        limbs.back().foot.toe = toe;
        if (limbs.back().thigh <= 0 || limbs.back().shin <= 0) {
            refuse(flag, words.bones);
        }
    }
    if (limbs.empty()) {
        refuse(flag, "'" + leg.joints[broken] + "' does not hang from '" + leg.joints[broken - 1] +
                         "'; name the joints of one " + words.limb + ", from the " + words.top + " down");
    }
    return limbs;
}

/// Whether two legs are one character's: they start side by side, or the joint that they hang from is in the body.
bool are_of_one_body(const Survey& survey, const Limb& first, const Limb& second) {
    constexpr double body_radius = 0.6;  // As a share of the leg, or of that joint's height.
    const Skeleton& skeleton = survey.skeleton();
    const int fork = skeleton.common_ancestor(first.hip, second.hip);
    if (fork == no_joint) {
        return false;
    }
    const auto off_body = [&](int pose) {
        return distance_to_segment(survey.at(fork, pose), survey.at(first.hip, pose), survey.at(second.hip, pose)) /
               std::max(first.length(), survey.between(first.ankle, fork, pose).norm());
    };
    return fork == skeleton[first.hip].parent || fork == skeleton[second.hip].parent ||
           survey.distance(first.hip, second.hip).high < body_radius * first.length() ||
           survey.summarise(off_body).high < body_radius;
}

struct GivenLimb {
    const LegOverride* leg;
    Limb limb;
};

/// The limbs that are of one body with the first of `rest`, directly or through others. They are taken out of it.
std::vector<GivenLimb> take_body(const Survey& survey, std::vector<GivenLimb>& rest) {
    std::vector<GivenLimb> body = {rest.front()};
    rest.erase(rest.begin());
    for (std::size_t known = 0; known < body.size(); ++known) {
        const Limb own = body[known].limb;
        const auto joined = std::ranges::stable_partition(rest, [&](const GivenLimb& other) {
            return !are_of_one_body(survey, own, other.limb) && !are_of_one_body(survey, other.limb, own);
        });
        body.insert(body.end(), joined.begin(), joined.end());
        rest.erase(joined.begin(), joined.end());
    }
    return body;
}

/// By its name alone, the place that a leg would have among those that are found: front before middle before hind, and
/// left before right.
auto place_by_name(const GivenLimb& given) {
    const std::string name = folded(given.leg->name);
    std::string pair = name;
    for (const std::string_view side : {"left", "right", "l", "r"}) {
        for (std::size_t at = pair.find(side); at != std::string::npos; at = pair.find(side)) {
            pair.erase(at, side.size());
        }
    }
    return std::tuple(pair.find('f') == std::string::npos, pair.find('m') == std::string::npos, pair, name,
                      given.leg->name);
}

NamedLegs in_order(const Survey& survey, std::vector<GivenLimb> body) {
    std::ranges::stable_sort(body, {}, place_by_name);
    const Skeleton& skeleton = survey.skeleton();
    NamedLegs legs;
    for (const auto& [leg, limb] : body) {
        for (std::size_t i = 0; i < legs.limbs.size(); ++i) {
            const Limb& other = legs.limbs[i];
            if (skeleton.is_under(limb.hip, other.hip) || skeleton.is_under(other.hip, limb.hip) ||
                limb.ankle == other.ankle) {
                refuse(leg_words().flag(*leg),
                       "it shares joints with the leg '" + legs.names[i] + "'; give each leg its own");
            }
            if (legs.names[i] == leg->name) {
                refuse(leg_words().flag(*leg),
                       "two legs of one character have this name; give each leg its own name and joints");
            }
        }
        legs.limbs.push_back(limb);
        legs.names.push_back(leg->name);
    }
    return legs;
}

}  // namespace

std::vector<NamedLegs> resolve_given_legs(const Survey& survey, const std::vector<LegOverride>& given) {
    std::vector<GivenLimb> rest;
    for (const LegOverride& leg : given) {
        for (const Limb& limb : limbs_named(survey, leg, leg_words())) {
            rest.push_back({&leg, limb});
        }
    }
    std::ranges::stable_sort(rest, {}, [](const GivenLimb& one) { return one.limb.hip; });
    std::vector<NamedLegs> characters;
    while (!rest.empty()) {
        characters.push_back(in_order(survey, take_body(survey, rest)));
    }
    return characters;
}

void add_given_arms(const Survey& survey, const std::vector<LegOverride>& given, std::vector<Character>& characters) {
    const Skeleton& skeleton = survey.skeleton();
    for (const LegOverride& arm : given) {
        for (const Limb& limb : limbs_named(survey, arm, arm_words())) {
            const auto owner = std::ranges::find_if(
                characters, [&](const Character& character) { return skeleton.is_under(limb.hip, character.pelvis); });
            if (owner == characters.end()) {
                refuse(arm_words().flag(arm), survey.quoted(limb.hip) + " hangs from no pelvis; name an arm of a body");
            }
            const auto is_shared = [&](const Leg& other) {
                return skeleton.is_under(limb.hip, other.hip) || skeleton.is_under(other.hip, limb.hip);
            };
            if (std::ranges::any_of(owner->legs, is_shared) || std::ranges::any_of(owner->arms, is_shared) ||
                std::ranges::count(owner->arms, arm.name, &Arm::name) > 0) {
                refuse(arm_words().flag(arm), "it shares its joints or its name with another limb; give each its own");
            }
            owner->arms.push_back({arm.name, limb.hip, limb.knee, limb.ankle});
        }
    }
}

std::vector<int> resolve_given_spine(const Survey& survey, const std::vector<std::string>& given,
                                     const Character& character) {
    const Skeleton& skeleton = survey.skeleton();
    std::vector<int> spine;
    for (const std::string& name : given) {
        const int above = spine.empty() ? character.pelvis : spine.back();
        const int joint = first_under(skeleton, joints_named(survey, "--spine", name), above);
        const auto holds_it = [&](const Leg& limb) { return skeleton.is_under(joint, limb.hip); };
        if (joint == no_joint || std::ranges::any_of(character.legs, holds_it) ||
            std::ranges::any_of(character.arms, holds_it)) {
            refuse("--spine", "'" + name + "' is no joint of the trunk that hangs from " + survey.quoted(above) +
                                  "; name those above the pelvis, from the lowest up");
        }
        spine.push_back(joint);
    }
    return spine;
}

LimbPair as_pair(const Survey& survey, const std::vector<Limb>& legs) {
    const Skeleton& skeleton = survey.skeleton();
    const Limb& first = legs.front();
    const Limb& second = legs[std::min<std::size_t>(1, legs.size() - 1)];
    return {{first, second}, skeleton.common_ancestor(skeleton[first.hip].parent, skeleton[second.hip].parent)};
}

}  // namespace footplant::rig
