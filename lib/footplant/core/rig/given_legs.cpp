#include "footplant/core/rig/given_legs.h"

#include "footplant/core/text.h"

namespace footplant::rig {
namespace {

[[noreturn]] void refuse(const LegOverride& leg, const std::string& problem) {
    throw Error("--leg " + leg.name + ": " + problem);
}

std::string folded(std::string_view name) {
    std::string result(bare_name(name));
    std::ranges::transform(result, result.begin(), lower_case);
    return result;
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
std::vector<int> joints_named(const Survey& survey, const LegOverride& leg, const std::string& name) {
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
        refuse(leg, "no joint is named '" + name + "'; " + advice_on(survey, name));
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
std::vector<Limb> limbs_named(const Survey& survey, const LegOverride& leg) {
    constexpr std::size_t without_toe = 3;
    if (leg.name.empty() || leg.joints.size() < without_toe || leg.joints.size() > without_toe + 1) {
        refuse(leg, "a leg is a name and three or four joints; write NAME=HIP,KNEE,ANKLE[,TOE]");
    }
    const Skeleton& skeleton = survey.skeleton();
    std::vector<std::vector<int>> named;
    named.reserve(leg.joints.size());
    for (const std::string& name : leg.joints) {
        named.push_back(joints_named(survey, leg, name));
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
            refuse(leg, "its thigh or shin has no length; name the joints at the hip, the knee and the ankle");
        }
    }
    if (limbs.empty()) {
        refuse(leg, "'" + leg.joints[broken] + "' does not hang from '" + leg.joints[broken - 1] +
                        "'; name the joints of one leg, from the hip down");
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
                refuse(*leg, "it shares joints with the leg '" + legs.names[i] + "'; give each leg its own");
            }
            if (legs.names[i] == leg->name) {
                refuse(*leg, "two legs of one character have this name; give each leg its own name and joints");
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
        for (const Limb& limb : limbs_named(survey, leg)) {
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

LimbPair as_pair(const Survey& survey, const std::vector<Limb>& legs) {
    const Skeleton& skeleton = survey.skeleton();
    const Limb& first = legs.front();
    const Limb& second = legs[std::min<std::size_t>(1, legs.size() - 1)];
    return {{first, second}, skeleton.common_ancestor(skeleton[first.hip].parent, skeleton[second.hip].parent)};
}

}  // namespace footplant::rig
