// The sentences of Rig::reasons.

#include <charconv>

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

std::string rounded(double value) {
    constexpr int digits = 4;
    constexpr std::size_t longest = 32;
    std::array<char, longest> text{};
    const auto result =
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, digits);
    return {text.data(), result.ptr};
}

std::string joints_listed(const SkeletonStats& stats, const std::vector<int>& joints) {
    return listed(tabulate<std::string>(count(joints), [&](int i) { return stats.quoted(joints[i]); }));
}

void explain_leg(const SkeletonStats& stats, const Leg& leg, std::vector<std::string>& reasons) {
    const Skeleton& skeleton = stats.skeleton();
    const std::string subject = "The " + leg.name + " leg";
    reasons.push_back(subject + " has its hip at " + stats.quoted(leg.hip) + ", its knee at " + stats.quoted(leg.knee) +
                      (leg.toe == no_joint ? " and" : ",") + " its ankle at " + stats.quoted(leg.ankle) +
                      (leg.toe == no_joint ? "." : " and its toe at " + stats.quoted(leg.toe) + "."));
    const bool is_detached = leg.is_detached(skeleton);
    std::vector<int> inner;
    for (int joint = is_detached ? leg.knee : skeleton[leg.ankle].parent; joint != leg.hip;
         joint = skeleton[joint].parent) {
        if (joint != leg.knee) {
            inner.insert(inner.begin(), joint);
        }
    }
    if (!inner.empty()) {
        reasons.push_back(subject + " does not bend at " + joints_listed(stats, inner) + ", within its bones.");
    }
    if (is_detached) {
        reasons.push_back(subject + " has a detached foot: " + stats.quoted(leg.ankle) +
                          " does not hang from the shin, but keeps to its end.");
    }
    if (leg.toe == no_joint) {
        reasons.push_back(
            subject + " has no toe joint, so a point " +
            (leg.is_virtual_toe_from_end ? "toward the end of the foot" : "on the sole, ahead of the ankle,") +
            " stands in.");
    }
    if (!leg.markers.empty()) {
        reasons.push_back(subject + " is followed by " + joints_listed(stats, leg.markers) +
                          ", which the animation keeps at its ankle.");
    }
}

}  // namespace

std::string listed(const std::vector<std::string>& items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0) {
            text += i + 1 == items.size() ? " and " : ", ";
        }
        text += items[i];
    }
    return text;
}

std::string clauses_of(const std::vector<Cue>& cues) {
    constexpr double clear = 0.5;
    std::vector<std::string> clauses;
    for (const Cue& cue : cues) {
        if (cue.strength > clear && *cue.clause != '\0') {
            clauses.emplace_back(cue.clause);
        }
    }
    return listed(clauses);
}

std::string describe(const SkeletonStats& stats, const LimbPair& pair) {
    const auto [first, second] = std::minmax(pair.limbs[0].hip, pair.limbs[1].hip);
    return "The limbs at " + stats.quoted(first) + " and " + stats.quoted(second);
}

void explain_character(const SkeletonStats& stats, const Character& character, const RigOptions& options,
                       std::vector<std::string>& reasons) {
    std::ranges::for_each(character.legs, [&](const Leg& leg) { explain_leg(stats, leg, reasons); });
    reasons.push_back("The pelvis is " + stats.quoted(character.pelvis) + ": the hips hang from it, and it " +
                      (stats[character.pelvis].translates ? "carries" : "is placed to carry") +
                      " the body's translation.");
    if (character.root != character.pelvis) {
        reasons.push_back("The root is " + stats.quoted(character.root) + ": it is above the pelvis and " +
                          (stats[character.root].translates ? "carries" : "could carry") + " root motion.");
    }
    for (const Arm& arm : character.arms) {
        reasons.push_back(
            "The " + arm.name + " arm is " + joints_listed(stats, {arm.hip, arm.knee, arm.ankle}) +
            (options.arms.empty() ? ": it is one of a pair of limbs that the body does not walk on." : ", as given."));
        if (!arm.markers.empty()) {
            reasons.push_back("The " + arm.name + " hand is followed by " + joints_listed(stats, arm.markers) + ".");
        }
    }
    if (!character.spine.empty()) {
        reasons.push_back("The spine is " + joints_listed(stats, character.spine) +
                          (options.spine.empty() ? ": it leads from the pelvis to the other limbs." : ", as given."));
    }
    reasons.push_back("Thigh and shin add up to " + rounded(character.leg_length) + " units, and a unit counts as " +
                      rounded(character.scale) + " m" +
                      (options.unit ? ", as given." : ", which scales the thresholds to these legs."));
}

}  // namespace footplant::rig
