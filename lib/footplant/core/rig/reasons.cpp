#include "footplant/core/rig/reasons.h"

#include <charconv>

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

std::string joints_listed(const Survey& survey, const std::vector<int>& joints) {
    std::vector<std::string> names;
    names.reserve(joints.size());
    for (const int joint : joints) {
        names.push_back(survey.quoted(joint));
    }
    return listed(names);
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

std::string explain_up(const UpEvidence& evidence) {
    constexpr double clear = 0.5;
    std::vector<std::string> clauses;
    for (const auto& [holds, clause] : {std::pair(evidence.stands > clear, "the body stands along it"),
                                        std::pair(evidence.floor_at_zero > clear, "its lowest point is at height zero"),
                                        std::pair(evidence.level > clear, "its lowest point keeps its height"),
                                        std::pair(evidence.rests, "the rest pose stands along it"),
                                        std::pair(evidence.declared, "the file says so")}) {
        if (holds) {
            clauses.emplace_back(clause);
        }
    }
    return "Up is " + std::string(name_of(evidence.axis)) + ": " +
           (clauses.empty() ? "no other axis fits better" : listed(clauses)) + ".";
}

void explain_leg(const Survey& survey, const Leg& leg, bool stand_in_from_end, std::vector<std::string>& reasons) {
    const Skeleton& skeleton = survey.skeleton();
    const std::string subject = "The " + leg.name + " leg";
    reasons.push_back(subject + " has its hip at " + survey.quoted(leg.hip) + ", its knee at " +
                      survey.quoted(leg.knee) + (leg.toe == no_joint ? " and" : ",") + " its ankle at " +
                      survey.quoted(leg.ankle) +
                      (leg.toe == no_joint ? "." : " and its toe at " + survey.quoted(leg.toe) + "."));
    const bool is_detached = !skeleton.is_under(leg.ankle, leg.knee);
    std::vector<int> inner;
    for (int joint = is_detached ? leg.knee : skeleton[leg.ankle].parent; joint != leg.hip;
         joint = skeleton[joint].parent) {
        if (joint != leg.knee) {
            inner.insert(inner.begin(), joint);
        }
    }
    if (!inner.empty()) {
        reasons.push_back(subject + " does not bend at " + joints_listed(survey, inner) + ", within its bones.");
    }
    if (is_detached) {
        reasons.push_back(subject + " has a detached foot: " + survey.quoted(leg.ankle) +
                          " does not hang from the shin, but keeps to its end.");
    }
    if (leg.toe == no_joint) {
        reasons.push_back(subject + " has no toe joint, so a point " +
                          (stand_in_from_end ? "toward the end of the foot" : "on the sole, ahead of the ankle,") +
                          " stands in.");
    }
    if (!leg.markers.empty()) {
        reasons.push_back(subject + " is followed by " + joints_listed(survey, leg.markers) +
                          ", which the animation keeps at its ankle.");
    }
}

void explain_body(const Survey& survey, const Character& character, const RigOptions& options,
                  std::vector<std::string>& reasons) {
    reasons.push_back("The pelvis is " + survey.quoted(character.pelvis) + ": the hips hang from it, and it " +
                      (survey[character.pelvis].slides ? "carries" : "is placed to carry") +
                      " the body's translation.");
    if (character.root != character.pelvis) {
        reasons.push_back("The root is " + survey.quoted(character.root) + ": it is above the pelvis and " +
                          (survey[character.root].slides ? "carries" : "could carry") + " root motion.");
    }
    for (const Arm& arm : character.arms) {
        reasons.push_back(
            "The " + arm.name + " arm is " + joints_listed(survey, {arm.hip, arm.knee, arm.ankle}) +
            (options.arms.empty() ? ": it is one of a pair of limbs that the body does not walk on." : ", as given."));
        if (!arm.markers.empty()) {
            reasons.push_back("The " + arm.name + " hand is followed by " + joints_listed(survey, arm.markers) + ".");
        }
    }
    if (!character.spine.empty()) {
        reasons.push_back("The spine is " + joints_listed(survey, character.spine) +
                          (options.spine.empty() ? ": it leads from the pelvis to the other limbs." : ", as given."));
    }
    reasons.push_back("Thigh and shin add up to " + rounded(character.leg_length) + " units, and a unit counts as " +
                      rounded(character.scale) + " m" +
                      (options.unit ? ", as given." : ", which scales the thresholds to these legs."));
}

}  // namespace footplant::rig
