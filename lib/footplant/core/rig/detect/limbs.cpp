#include "footplant/core/rig/detect/limbs.h"

#include "footplant/core/rig/detect/cues.h"

namespace footplant::rig {
namespace {

/// Of joints at one place, the innermost is preferred by this much of a score.
constexpr double pivot_penalty = 0.002;

/// A straight, rigid stretch of a chain, known by the joint at its bottom.
struct Segment {
    int top = no_joint;
    double length = 0;
    double penalty = 0;  ///< In the unit of Limb::score.
};

/// The penalty for taking `inner` as a mere part of the bone from `top` to `bottom`. Nothing if it cannot be one.
std::optional<double> inner_penalty(const SkeletonStats& stats, int top, int inner, int bottom, double length) {
    constexpr double max_sag = 0.15;
    constexpr double near_end = 0.2;
    const double above = stats.between(top, inner, stats.mid()).norm() / length;
    const double below = stats.between(inner, bottom, stats.mid()).norm() / length;
    if (std::min(above, below) < coincident) {
        return pivot_penalty;
    }
    const Summary bend = stats.bend(top, inner, bottom);
    if (bend.high * above * below > max_sag) {
        return std::nullopt;
    }
    const double rest_bend =
        angle_between(stats.between(top, inner, stats.rest()), stats.between(inner, bottom, stats.rest()));
    return score_of({{0.04, true},
                     {0.2, std::min(above, below) < near_end},  // Twist bones lie near the middle; a wrist does not.
                     {0.3, stats[inner].children.size() > 2},   // Fingers fork from a wrist.
                     {0.5, std::max(bend.median, rest_bend)},
                     {1, bend.spread()}});
}

std::vector<Segment> segments_above(const SkeletonStats& stats, int bottom) {
    // Twist bones, and the pivots that some exporters turn into nodes.
    constexpr int max_inner_joints = 7;
    std::vector<Segment> segments;
    int link = bottom;
    for (int inner_joints = 0; inner_joints <= max_inner_joints; ++inner_joints, link = stats[link].parent) {
        const int top = stats[link].parent;
        if (top == no_joint || stats[link].is_attachment || (link != bottom && stats.is_reparented(link))) {
            break;
        }
        const Summary length = stats.distance(top, bottom);
        if (length.median <= coincident * stats[top].length || length.median <= 0) {
            continue;
        }
        // An animator may pull a detached foot away from its shin.
        const double per_length = stats.is_reparented(bottom) && link == bottom ? 0 : 1 / length.median;
        if (per_length * length.dense_range > max_stretch) {
            break;
        }
        Segment segment{top, length.median, std::min(per_length * length.spread(), max_stretch)};
        for (int inner = stats[bottom].parent; inner != top; inner = stats[inner].parent) {
            const std::optional<double> penalty = inner_penalty(stats, top, inner, bottom, segment.length);
            if (!penalty) {
                return segments;
            }
            segment.penalty += *penalty;
        }
        if (stats.skeleton()[top].rotation_channels > 0) {
            segments.push_back(segment);
        }
    }
    return segments;
}

/// The descendants of `ankle`, breadth first, as far as a foot could have any.
std::vector<int> foot_joints(const SkeletonStats& stats, int ankle) {
    constexpr std::size_t max_joints = 40;
    std::vector<int> joints = {ankle};
    for (std::size_t next = 0; next < joints.size(); ++next) {
        for (const int child : stats[joints[next]].children) {
            if (joints.size() == max_joints) {
                return joints;
            }
            if (stats[child].is_rigid && !stats.is_reparented(child) && !stats[child].is_named(Word::heel)) {
                joints.push_back(child);
            }
        }
    }
    return joints;
}

/// The farthest point of the foot. Pole targets and the like, which stand far off or up by the knee, are passed over.
int find_tip(const SkeletonStats& stats, int knee, int ankle, double shin) {
    constexpr double shortest = 0.06;
    constexpr double longest = 2;
    constexpr double long_foot = 0.7;
    constexpr double max_bend = radians(140);
    constexpr double max_bend_if_long = radians(100);
    constexpr double helper_discount = 0.5;
    // Of toes that fan out to much the same length the first is taken, which is the big toe.
    constexpr double clearly_farther = 1.04;
    int tip = no_joint;
    double farthest = 0;
    for (const int joint : foot_joints(stats, ankle)) {
        const double length = stats.between(ankle, joint, stats.mid()).norm() / shin;
        const double merit = stats[joint].is_named(Word::helper) ? helper_discount * length : length;
        if (length < shortest || length > longest || merit <= farthest * clearly_farther) {
            continue;
        }
        if (stats.bend(knee, ankle, joint).low < (length > long_foot ? max_bend_if_long : max_bend)) {
            tip = joint;
            farthest = merit;
        }
    }
    return tip;
}

/// The joint on the way from the ankle to the tip that is most like the ball of the foot.
int find_toe(const SkeletonStats& stats, int ankle, int tip, double shin) {
    constexpr double ball = 0.7;     // Of the way to the tip.
    constexpr double nearest = 0.3;  // Of the way to the tip, or of half the shin if the tip is far out.
    const double foot_length = stats.distance(ankle, tip).median;
    int toe = no_joint;
    double best = -1;
    for (int joint = tip; joint != ankle && foot_length > 0; joint = stats[joint].parent) {
        const Bone& bone = stats[joint];
        const double share = stats.distance(ankle, joint).median / foot_length;
        const double score = score_of({{-1, std::abs(share - ball)},
                                       {0.15, ramp(bone.rotation_range, min_rotation, clear_motion)},
                                       {0.2, bone.is_named(Word::toe)},
                                       {0.2, bone.children.size() > 2},
                                       {-0.1, joint == tip}});
        const bool is_helper = bone.is_named(Word::helper) && !bone.is_named(Word::toe);
        const bool is_clear_of_ankle = share > nearest * std::min(1.0, shin / 2 / foot_length);
        if (!bone.is_end && !is_helper && is_clear_of_ankle && score > best - pivot_penalty) {
            toe = joint;
            best = score;
        }
    }
    return toe;
}

Foot find_foot(const SkeletonStats& stats, int knee, int ankle, double shin) {
    const int tip = shin > 0 ? find_tip(stats, knee, ankle, shin) : no_joint;
    if (tip == no_joint) {
        return {};
    }
    return {find_toe(stats, ankle, tip, shin), tip, stats.bend(knee, ankle, tip).median};
}

double joint_score(const Bone& bone, Word role) {
    constexpr double in_use = radians(3);
    const bool fits = (bone.is_named(role) || bone.is_named(Word::arm)) && !bone.is_named(Word::appendage);
    return score_of({{0.1, ramp(bone.rotation_range, min_rotation, in_use)},
                     {0.12, fits},
                     {0.12, bone.is_named(Word::deform)},
                     {-0.2, bone.is_named(Word::helper)}});
}

/// Whether the limb starts a bone too early, at a collar bone or a hip bone: a long bone follows its supposed ankle,
/// and another long chain starts right beside it.
bool starts_in_trunk(const SkeletonStats& stats, const Limb& limb) {
    constexpr double long_bone = 0.55;
    constexpr std::size_t max_siblings = 32;
    const auto is_long = [&](int child) {
        const Bone& bone = stats[child];
        return !bone.is_end && bone.length > long_bone * limb.shin && stats.skeleton().is_under(limb.end(), child);
    };
    constexpr double near_middle = 0.25;
    const int fork = stats[limb.hip].parent;
    const auto is_beside = [&](int other) {
        return other != limb.hip && stats[other].chain_length > limb.length() / 2 &&
               stats.between(other, limb.hip, 0).norm() < near_middle * limb.thigh;
    };
    // Such a bone is shorter than the next. The first of a spider's three is not.
    constexpr double longest_girdle = 0.9;
    return fork != no_joint && limb.thigh < longest_girdle * limb.shin && stats[fork].children.size() <= max_siblings &&
           std::ranges::any_of(stats[fork].children, is_beside) &&
           std::ranges::any_of(stats[limb.ankle].children, is_long);
}

double limb_score(const SkeletonStats& stats, const Limb& limb) {
    constexpr double straight = radians(10);
    constexpr double bent = radians(30);
    return score_of({{1, std::log(limb.length())},
                     {-0.25, std::abs(std::log(limb.thigh / limb.shin))},
                     {0.3, ramp(limb.flex, 0, clear_motion)},
                     {0.15, ramp(limb.foot.bend, straight, bent)},
                     {0.15, limb.foot.toe != no_joint},
                     {-0.4, stats[limb.ankle].is_end},
                     {-0.7, starts_in_trunk(stats, limb)}}) +
           joint_score(stats[limb.hip], Word::thigh) + joint_score(stats[limb.knee], Word::shin) +
           joint_score(stats[limb.ankle], Word::foot);
}

/// Adds `limb` to the best candidates with its knee.
void keep_best(std::vector<Limb>& candidates, const Limb& limb) {
    constexpr std::size_t max_candidates = 4;
    candidates.insert(std::ranges::upper_bound(candidates, limb.score, std::greater(), &Limb::score), limb);
    candidates.resize(std::min(candidates.size(), max_candidates));
}

}  // namespace

std::vector<Limb> find_limbs(const SkeletonStats& stats) {
    const auto segments =
        tabulate<std::vector<Segment>>(stats.size(), [&](int joint) { return segments_above(stats, joint); });
    std::vector<std::vector<Limb>> by_knee(stats.size());
    for (int ankle = 0; ankle < stats.size(); ++ankle) {
        for (const Segment& shin : segments[ankle]) {
            std::optional<Foot> foot;
            for (const Segment& thigh : segments[shin.top]) {
                if (stats.is_reparented(shin.top) ||
                    std::max(thigh.length, shin.length) > max_bone_ratio * std::min(thigh.length, shin.length)) {
                    continue;
                }
                if (!foot) {
                    foot = find_foot(stats, shin.top, ankle, shin.length);
                }
                Limb limb{thigh.top, shin.top, ankle, *foot, thigh.length, shin.length};
                limb.flex = stats.bend(limb.hip, limb.knee, ankle).spread();
                limb.score = limb_score(stats, limb) - thigh.penalty - shin.penalty;
                keep_best(by_knee[limb.knee], limb);
            }
        }
    }
    std::vector<Limb> limbs;
    for (const std::vector<Limb>& candidates : by_knee) {
        limbs.insert(limbs.end(), candidates.begin(), candidates.end());
    }
    std::ranges::stable_sort(limbs, std::greater(), &Limb::score);
    return limbs;
}

Limb measure_limb(const SkeletonStats& stats, int hip, int knee, int ankle) {
    const double shin = stats.distance(knee, ankle).median;
    const double thigh = stats.distance(hip, knee).median;
    return {hip, knee, ankle, find_foot(stats, knee, ankle, shin), thigh, shin, stats.bend(hip, knee, ankle).spread()};
}

Limb lowest_two_bones(const SkeletonStats& stats, const Limb& limb) {
    // As shares of the two bones above: the third bone, and the foot and toes that must follow it.
    constexpr double shortest_bone = 0.18;
    constexpr double shortest_foot = 0.14;
    constexpr double shortest_toes = 0.1;
    constexpr double max_lean = radians(55);
    if (stats[limb.ankle].is_named(Word::foot) || stats.is_reparented(limb.ankle)) {
        return limb;
    }
    // A detached foot is where the leg ends, if a whole bone leads to it.
    for (const int child : stats[limb.ankle].children) {
        if (stats.is_reparented(child) && stats[child].length > 2 * shortest_bone * limb.length()) {
            return measure_limb(stats, limb.knee, limb.ankle, child);
        }
    }
    if (limb.foot.toe == no_joint) {
        return limb;
    }
    int next = limb.foot.toe;
    while (stats[next].parent != limb.ankle) {
        next = stats[next].parent;
    }
    const Limb lower = measure_limb(stats, limb.knee, limb.ankle, next);
    const bool is_third_bone = lower.foot.toe != no_joint && !stats[next].is_named(Word::toe) &&
                               lower.shin > shortest_bone * limb.length() &&
                               stats.bend(limb.hip, limb.ankle, next).low < max_lean &&
                               stats.distance(next, lower.foot.toe).median > shortest_foot * limb.length() &&
                               stats.distance(lower.foot.toe, lower.foot.tip).median > shortest_toes * limb.length();
    return is_third_bone ? lower : limb;
}

}  // namespace footplant::rig
