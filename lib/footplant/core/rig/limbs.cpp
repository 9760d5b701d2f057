#include "footplant/core/rig/limbs.h"

#include <cmath>
#include <optional>

namespace footplant::rig {
namespace {

/// Joints within one bone of a limb: twist bones, and the pivots that some exporters turn into nodes.
constexpr int most_inner_joints = 7;
/// Joints nearer than this share of a bone stand at the same place.
constexpr double no_gap = 0.02;
/// A joint that ranges this far, in radians, is clearly in use.
constexpr double clear_turn = radians(20);
/// Readings that are kept for each knee.
constexpr std::size_t most_readings = 4;

/// What counts for or against a reading, in the unit of Limb::score: 0.1 is worth a limb that is a tenth longer.
namespace worth {
constexpr double inner_joint = 0.04;
constexpr double inner_joint_near_end = 0.2;  // Twist bones lie near the middle; a wrist or a hip does not.
constexpr double inner_fork = 0.3;            // Fingers fork from a wrist.
constexpr double inner_bend = 0.5;            // Per radian.
constexpr double inner_flex = 1.0;            // Per radian.
constexpr double pivot = 0.002;               // Of joints at one place, the innermost is preferred.
constexpr double imbalance = 0.25;            // Per unit of the logarithm of thigh over shin.
constexpr double knee_flex = 0.3;
constexpr double turning_joint = 0.1;
constexpr double foot = 0.15;
constexpr double toe = 0.15;
constexpr double end_as_ankle = 0.4;
constexpr double start_in_trunk = 0.7;
constexpr double fitting_name = 0.12;
constexpr double helper_name = 0.2;
}  // namespace worth

/// A straight, rigid stretch of a chain, known by the joint at its bottom.
struct Segment {
    int top = no_joint;
    double length = 0;
    double flaw = 0;  ///< In the unit of Limb::score.
};

/// What speaks against `inner` being a mere part of the bone from `top` to `bottom`. Nothing if it cannot be.
std::optional<double> inner_flaw(const Survey& survey, int top, int inner, int bottom, double length) {
    constexpr double most_sag = 0.15;
    constexpr double near_end = 0.2;
    const int pose = survey.poses() / 2;
    const double above = survey.between(top, inner, pose).norm() / length;
    const double below = survey.between(inner, bottom, pose).norm() / length;
    if (std::min(above, below) < no_gap) {
        return worth::pivot;
    }
    const Summary bend = survey.bend(top, inner, bottom);
    if (bend.high * above * below > most_sag) {
        return std::nullopt;
    }
    const double at_rest =
        angle_between(survey.between(top, inner, survey.rest()), survey.between(inner, bottom, survey.rest()));
    return worth::inner_joint + (std::min(above, below) < near_end ? worth::inner_joint_near_end : 0) +
           (survey[inner].children.size() > 2 ? worth::inner_fork : 0) +
           worth::inner_bend * std::max(bend.median, at_rest) + worth::inner_flex * bend.spread();
}

std::vector<Segment> segments_above(const Survey& survey, int bottom) {
    std::vector<Segment> segments;
    int link = bottom;
    for (int inner_joints = 0; inner_joints <= most_inner_joints; ++inner_joints, link = survey[link].parent) {
        const int top = survey[link].parent;
        if (top == no_joint || survey[link].is_scenery || (link != bottom && survey.is_adopted(link))) {
            break;
        }
        const Summary length = survey.distance(top, bottom);
        if (length.median <= no_gap * survey[top].length || length.median <= 0) {
            continue;
        }
        // An animator may pull a detached foot away from its shin.
        const double stretches = survey.is_adopted(bottom) && link == bottom ? 0 : 1 / length.median;
        if (stretches * length.core > most_stretch) {
            break;
        }
        Segment segment{top, length.median, std::min(stretches * length.spread(), most_stretch)};
        for (int inner = survey[bottom].parent; inner != top; inner = survey[inner].parent) {
            const std::optional<double> flaw = inner_flaw(survey, top, inner, bottom, segment.length);
            if (!flaw) {
                return segments;
            }
            segment.flaw += *flaw;
        }
        if (survey.skeleton()[top].rotation_channels > 0) {
            segments.push_back(segment);
        }
    }
    return segments;
}

/// The joints under `ankle`, nearest generations first, as far as a foot could have any.
std::vector<int> foot_joints(const Survey& survey, int ankle) {
    constexpr std::size_t most_joints = 40;
    std::vector<int> joints = {ankle};
    for (std::size_t next = 0; next < joints.size(); ++next) {
        for (const int child : survey[joints[next]].children) {
            if (joints.size() == most_joints) {
                return joints;
            }
            if (survey[child].is_rigid && !survey.is_adopted(child) && !survey[child].hints.has(Word::heel)) {
                joints.push_back(child);
            }
        }
    }
    return joints;
}

/// The farthest point of the foot. Pole targets and the like, which stand far off or up by the knee, are passed over.
int find_tip(const Survey& survey, int knee, int ankle, double shin) {
    constexpr double shortest = 0.06;
    constexpr double longest = 2;
    constexpr double long_foot = 0.7;
    constexpr double most_bend = radians(140);
    constexpr double most_bend_if_long = radians(100);
    constexpr double helper_discount = 0.5;
    // Of toes that fan out to much the same length the first is taken, which is the big toe.
    constexpr double clearly_farther = 1.04;
    int tip = no_joint;
    double farthest = 0;
    for (const int joint : foot_joints(survey, ankle)) {
        const double length = survey.between(ankle, joint, survey.poses() / 2).norm() / shin;
        const double merit = survey[joint].hints.has(Word::helper) ? helper_discount * length : length;
        if (length < shortest || length > longest || merit <= farthest * clearly_farther) {
            continue;
        }
        if (survey.bend(knee, ankle, joint).low < (length > long_foot ? most_bend_if_long : most_bend)) {
            tip = joint;
            farthest = merit;
        }
    }
    return tip;
}

/// The joint on the way from the ankle to the tip that is most like the ball of the foot.
int find_toe(const Survey& survey, int ankle, int tip, double shin) {
    constexpr double ball = 0.7;     // Of the way to the tip.
    constexpr double nearest = 0.3;  // Of the way to the tip, or of half the shin if the tip is far out.
    constexpr double worth_of_tip = -0.1;
    constexpr double worth_of_turning = 0.15;
    constexpr double worth_of_name = 0.2;
    constexpr double worth_of_fan = 0.2;
    const double foot_length = survey.distance(ankle, tip).median;
    int toe = no_joint;
    double best = -1;
    for (int joint = tip; joint != ankle && foot_length > 0; joint = survey[joint].parent) {
        const Bone& bone = survey[joint];
        const double share = survey.distance(ankle, joint).median / foot_length;
        const double score = -std::abs(share - ball) + worth_of_turning * ramp(bone.turn, least_turn, clear_turn) +
                             (bone.hints.has(Word::toe) ? worth_of_name : 0) +
                             (bone.children.size() > 2 ? worth_of_fan : 0) + (joint == tip ? worth_of_tip : 0);
        const bool is_helper = bone.hints.has(Word::helper) && !bone.hints.has(Word::toe);
        const bool is_clear_of_ankle = share > nearest * std::min(1.0, shin / 2 / foot_length);
        if (!bone.is_end && !is_helper && is_clear_of_ankle && score > best - worth::pivot) {
            toe = joint;
            best = score;
        }
    }
    return toe;
}

Foot find_foot(const Survey& survey, int knee, int ankle, double shin) {
    const int tip = shin > 0 ? find_tip(survey, knee, ankle, shin) : no_joint;
    if (tip == no_joint) {
        return {};
    }
    return {find_toe(survey, ankle, tip, shin), tip, survey.bend(knee, ankle, tip).median};
}

double joint_score(const Bone& bone, Word role) {
    constexpr double in_use = radians(3);
    const bool fits = (bone.hints.has(role) || bone.hints.has(Word::arm)) && !bone.hints.has(Word::appendage);
    return worth::turning_joint * ramp(bone.turn, least_turn, in_use) + (fits ? worth::fitting_name : 0) +
           (bone.hints.has(Word::deform) ? worth::fitting_name : 0) -
           (bone.hints.has(Word::helper) ? worth::helper_name : 0);
}

/// Whether the limb starts a bone too early, at a collar bone or a hip bone: a long bone follows its supposed ankle,
/// and another long chain starts right beside it.
bool starts_in_trunk(const Survey& survey, const Limb& limb) {
    constexpr double long_bone = 0.55;
    constexpr std::size_t most_siblings = 32;
    const auto is_long = [&](int child) {
        const Bone& bone = survey[child];
        return !bone.is_end && bone.length > long_bone * limb.shin && survey.skeleton().is_under(limb.end(), child);
    };
    constexpr double near_middle = 0.25;
    const int fork = survey[limb.hip].parent;
    const auto is_beside = [&](int other) {
        return other != limb.hip && survey[other].reach > limb.length() / 2 &&
               survey.between(other, limb.hip, 0).norm() < near_middle * limb.thigh;
    };
    // Such a bone is shorter than the next. The first of a spider's three is not.
    constexpr double longest_girdle = 0.9;
    return fork != no_joint && limb.thigh < longest_girdle * limb.shin &&
           survey[fork].children.size() <= most_siblings && std::ranges::any_of(survey[fork].children, is_beside) &&
           std::ranges::any_of(survey[limb.ankle].children, is_long);
}

double limb_score(const Survey& survey, const Limb& limb) {
    constexpr double straight = radians(10);
    constexpr double bent = radians(30);
    return std::log(limb.length()) - worth::imbalance * std::abs(std::log(limb.thigh / limb.shin)) +
           worth::knee_flex * ramp(limb.flex, 0, clear_turn) + worth::foot * ramp(limb.foot.bend, straight, bent) +
           (limb.foot.toe == no_joint ? 0 : worth::toe) - (survey[limb.ankle].is_end ? worth::end_as_ankle : 0) -
           (starts_in_trunk(survey, limb) ? worth::start_in_trunk : 0) + joint_score(survey[limb.hip], Word::thigh) +
           joint_score(survey[limb.knee], Word::shin) + joint_score(survey[limb.ankle], Word::foot);
}

/// Adds `limb` to the best readings of its knee.
void keep_best(std::vector<Limb>& readings, const Limb& limb) {
    readings.insert(std::ranges::upper_bound(readings, limb.score, std::greater(), &Limb::score), limb);
    readings.resize(std::min(readings.size(), most_readings));
}

}  // namespace

std::vector<Limb> find_limbs(const Survey& survey) {
    std::vector<std::vector<Segment>> segments(survey.size());
    for (int joint = 0; joint < survey.size(); ++joint) {
        segments[joint] = segments_above(survey, joint);
    }
    std::vector<std::vector<Limb>> by_knee(survey.size());
    for (int ankle = 0; ankle < survey.size(); ++ankle) {
        for (const Segment& shin : segments[ankle]) {
            std::optional<Foot> foot;
            for (const Segment& thigh : segments[shin.top]) {
                if (survey.is_adopted(shin.top) ||
                    std::max(thigh.length, shin.length) > most_imbalance * std::min(thigh.length, shin.length)) {
                    continue;
                }
                if (!foot) {
                    foot = find_foot(survey, shin.top, ankle, shin.length);
                }
                Limb limb{thigh.top, shin.top, ankle, *foot, thigh.length, shin.length};
                limb.flex = survey.bend(limb.hip, limb.knee, ankle).spread();
                limb.score = limb_score(survey, limb) - thigh.flaw - shin.flaw;
                keep_best(by_knee[limb.knee], limb);
            }
        }
    }
    std::vector<Limb> limbs;
    for (const std::vector<Limb>& readings : by_knee) {
        limbs.insert(limbs.end(), readings.begin(), readings.end());
    }
    std::ranges::stable_sort(limbs, std::greater(), &Limb::score);
    return limbs;
}

Limb measure_limb(const Survey& survey, int hip, int knee, int ankle) {
    const double shin = survey.distance(knee, ankle).median;
    const double thigh = survey.distance(hip, knee).median;
    return {
        hip, knee, ankle, find_foot(survey, knee, ankle, shin), thigh, shin, survey.bend(hip, knee, ankle).spread()};
}

Limb lowest_two_bones(const Survey& survey, const Limb& limb) {
    // As shares of the two bones above: the third bone, and the foot and toes that must follow it.
    constexpr double shortest_bone = 0.18;
    constexpr double shortest_foot = 0.14;
    constexpr double shortest_toes = 0.1;
    constexpr double most_lean = radians(55);
    if (survey[limb.ankle].hints.has(Word::foot) || survey.is_adopted(limb.ankle)) {
        return limb;
    }
    // A detached foot is where the leg ends, if a whole bone leads to it.
    for (const int child : survey[limb.ankle].children) {
        if (survey.is_adopted(child) && survey[child].length > 2 * shortest_bone * limb.length()) {
            return measure_limb(survey, limb.knee, limb.ankle, child);
        }
    }
    if (limb.foot.toe == no_joint) {
        return limb;
    }
    int next = limb.foot.toe;
    while (survey[next].parent != limb.ankle) {
        next = survey[next].parent;
    }
    const Limb lower = measure_limb(survey, limb.knee, limb.ankle, next);
    const bool is_third_bone = lower.foot.toe != no_joint && !survey[next].hints.has(Word::toe) &&
                               lower.shin > shortest_bone * limb.length() &&
                               survey.bend(limb.hip, limb.ankle, next).low < most_lean &&
                               survey.distance(next, lower.foot.toe).median > shortest_foot * limb.length() &&
                               survey.distance(lower.foot.toe, lower.foot.tip).median > shortest_toes * limb.length();
    return is_third_bone ? lower : limb;
}

bool is_named(const Survey& survey, const Limb& limb, Word word) {
    return survey[limb.hip].hints.has(word) || survey[limb.knee].hints.has(word) || survey[limb.ankle].hints.has(word);
}

int named_side(const Survey& survey, const Limb& limb) {
    return survey[limb.hip].hints.side() + survey[limb.knee].hints.side() + survey[limb.ankle].hints.side();
}

}  // namespace footplant::rig
