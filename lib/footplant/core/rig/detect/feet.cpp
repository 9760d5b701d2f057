// The points of a foot: its toe or a virtual one, and where the foot and the toe end.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// A point near the ball of a foot that has no toe joint.
struct VirtualToe {
    Vec3 offset = Vec3::Zero();  ///< In the ankle's frame.
    bool is_from_end = false;
};

/// The mean position of `point` in the frame of `joint`.
Vec3 mean_offset(const SkeletonStats& stats, int joint, int point) {
    Vec3 sum = Vec3::Zero();
    for (int pose = 0; pose < stats.poses(); ++pose) {
        sum += stats.offset(joint, point, pose);
    }
    return sum / stats.poses();
}

/// The way the body faces at `pose`, level and of unit length. Legs are ordered left before right.
Vec3 facing(const SkeletonStats& stats, const std::vector<Limb>& legs, const Vec3& up, int pose) {
    Vec3 left = Vec3::Zero();
    for (std::size_t i = 0; i + 1 < legs.size(); i += 2) {
        left += stats.between(legs[i + 1].hip, legs[i].hip, pose);
    }
    // Two knees bend the way the body faces. That holds in a mirrored file too, and for legs that the user named.
    Vec3 knees = Vec3::Zero();
    for (const Limb& leg : legs) {
        knees +=
            stats.between(leg.hip, leg.knee, pose) / leg.thigh - stats.between(leg.knee, leg.ankle, pose) / leg.shin;
    }
    knees -= knees.dot(up) * up;
    const Vec3 ahead = unit_or(left.cross(up) / legs.front().length(), unit_or(knees, Vec3::Zero()));
    constexpr double clearly_bent = 0.1;
    return legs.size() <= 2 && ahead.dot(knees) < -clearly_bent ? Vec3(-ahead) : ahead;
}

enum class Poses { sampled, rest };

/// The height of a joint while its foot is on the ground.
double low_height(const SkeletonStats& stats, Poses poses, int joint, const Vec3& up) {
    const auto height = [&](int pose) { return stats.at(joint, pose).dot(up); };
    return poses == Poses::rest ? height(stats.rest()) : stats.summarise(height).low;
}

/// The ankle's frame while its foot is flat on the ground.
struct FlatFoot {
    Vec3 up = Vec3::Zero();     ///< One world unit long, in the ankle's frame.
    Vec3 ahead = Vec3::Zero();  ///< Likewise.
    double height = 0;          ///< Of the ankle in the world.
};

/// Averages the poses in which the ankle is low and under the hip.
FlatFoot flat_foot(const SkeletonStats& stats, Poses poses, const Limb& leg, const std::vector<Limb>& legs,
                   const Vec3& up) {
    constexpr double near_lowest = 0.02;
    constexpr double lean_power = 16;
    FlatFoot foot{.height = low_height(stats, poses, leg.ankle, up)};
    double total = 0;
    const bool rests = poses == Poses::rest;
    for (int pose = rests ? stats.rest() : 0; pose < (rests ? stats.rest() + 1 : stats.poses()); ++pose) {
        const double upright = (1 + cosine(stats.between(leg.ankle, leg.hip, pose), up)) / 2;
        const double lift = (stats.at(leg.ankle, pose).dot(up) - foot.height) / (near_lowest * leg.length());
        const double weight = std::pow(upright, lean_power) / square(1 + square(lift));
        foot.up += weight * stats.to_local(leg.ankle, pose, up);
        foot.ahead += weight * stats.to_local(leg.ankle, pose, facing(stats, legs, up, pose));
        total += weight;
    }
    if (total > 0) {
        foot.up /= total;
        foot.ahead /= total;
    }
    return foot;
}

/// How far the sole is below the ankle: down to the other feet, or to a floor at zero, or as on a person.
double sole_depth(const SkeletonStats& stats, Poses poses, const Limb& leg, const std::vector<Limb>& legs,
                  const Vec3& up, double height) {
    // As shares of the leg.
    constexpr double ankle_height = 0.08;
    constexpr double deepest = 0.3;
    constexpr double rounding = 0.01;
    double floor = INFINITY;
    for (const Limb& other : legs) {
        if (other.foot.toe != no_joint) {
            floor = std::min(floor, low_height(stats, poses, other.foot.toe, up));
        }
    }
    for (const double depth : {height - floor, height}) {
        if (depth > -rounding * leg.length() && depth < deepest * leg.length()) {
            return std::max(depth, 0.0);
        }
    }
    return ankle_height * leg.length();
}

VirtualToe virtual_toe_in(const SkeletonStats& stats, Poses poses, const Limb& leg, const std::vector<Limb>& legs,
                          const Vec3& upward) {
    // As shares of the leg: an end farther ahead is the tip of the toes or beyond, and one nearer only points down.
    constexpr double farthest_ball = 0.2;
    constexpr double nearest_ball = 0.04;
    // Where the ball is on a person, and on an animal.
    constexpr double ball_ahead = 0.15;
    constexpr double paw_ahead = 0.06;
    const FlatFoot flat = flat_foot(stats, poses, leg, legs, upward);
    const double ahead = (legs.size() > 2 ? paw_ahead : ball_ahead) * leg.length();
    const double unit = flat.up.norm();  // Of the world, in the ankle's frame.
    if (leg.foot.tip != no_joint && unit > 0) {
        const Vec3 end = mean_offset(stats, leg.ankle, leg.foot.tip);
        const Vec3 drop = end.dot(flat.up) / square(unit) * flat.up;
        const Vec3 level = end - drop;
        const double run = level.norm() / unit / leg.length();
        const double fall = -end.dot(flat.up) / square(unit) / leg.length();
        // A long bone down to the ground is an animal's foot, which stands on its end.
        if (fall > farthest_ball || (legs.size() > 4 && run > farthest_ball)) {
            return {end, true};
        }
        if (run > nearest_ball && fall > -run && level.dot(flat.ahead) > -level.norm() * unit / 2) {
            return {drop + std::min(1.0, farthest_ball / run) * level, true};
        }
        if (fall > run) {
            return {drop + ahead * flat.ahead, false};
        }
    }
    // A leg that ends in a point stands on that point.
    if (stats.skeleton()[leg.ankle].is_end_site || stats[leg.ankle].is_named(Word::end)) {
        return {Vec3::Zero(), true};
    }
    return {ahead * flat.ahead - sole_depth(stats, poses, leg, legs, upward, flat.height) * flat.up, false};
}

VirtualToe find_virtual_toe(const SkeletonStats& stats, const Limb& leg, const std::vector<Limb>& legs, Axis up) {
    constexpr double agreeing = 0.05;  // As a share of the leg.
    const VirtualToe moving = virtual_toe_in(stats, Poses::sampled, leg, legs, direction_of(up));
    const VirtualToe resting = virtual_toe_in(stats, Poses::rest, leg, legs, direction_of(up));
    // A rest pose that stands as the takes do gives a point that stays the same once they are cleaned.
    const Vec3 gap = stats.world(leg.ankle, 0).basis * (moving.offset - resting.offset);
    return gap.norm() < agreeing * leg.length() ? resting : moving;
}

/// The end of the toe in the toe's frame, if the skeleton shows it.
std::optional<Vec3> find_toe_tip(const SkeletonStats& stats, const Limb& leg) {
    // As shares of the leg. The nub of a 3ds Max Biped may lie far beyond the paw.
    constexpr double shortest = 0.005;
    constexpr double longest = 0.4;
    const int toe = leg.foot.toe;
    const bool tip_is_past_toe = leg.foot.tip != toe && stats.skeleton().is_under(leg.foot.tip, toe);
    const int tip = tip_is_past_toe ? leg.foot.tip : stats[toe].chain_end;
    // An end that points up or back is an exporter's filler.
    const bool is_ahead = stats.bend(leg.ankle, toe, tip).low < pi / 2;
    const double length = stats.distance(toe, tip).median / leg.length();
    if (!is_ahead || length < shortest || length > longest) {
        return std::nullopt;
    }
    return mean_offset(stats, toe, tip);
}

/// An ankle that is built of several hinges turns the foot with the last of them.
int last_ankle_hinge(const SkeletonStats& stats, const Limb& limb) {
    constexpr double within_ankle = 0.08;
    int ankle = limb.ankle;
    while (stats.skeleton()[ankle].limits && stats[ankle].children.size() == 1) {
        const int next = stats[ankle].children.front();
        if (!stats.skeleton()[next].limits || next == limb.foot.toe ||
            stats[next].length > within_ankle * limb.length()) {
            break;
        }
        ankle = next;
    }
    return ankle;
}

}  // namespace

Leg leg_with_foot(const SkeletonStats& stats, Limb limb, const std::vector<Limb>& legs, Axis up) {
    limb.ankle = last_ankle_hinge(stats, limb);
    Leg leg{limb.name, limb.hip, limb.knee, limb.ankle, limb.foot.toe};
    const bool has_end = limb.foot.tip != no_joint;
    if (leg.toe != no_joint) {
        leg.toe_tip = find_toe_tip(stats, limb);
    } else if (has_end || stats.skeleton()[leg.ankle].rotation_channels > 0) {  // Else it stands on a bare point.
        const VirtualToe toe = find_virtual_toe(stats, limb, legs, up);
        leg.virtual_toe = toe.offset;
        leg.is_virtual_toe_from_end = toe.is_from_end;
        const Vec3 end = has_end ? mean_offset(stats, leg.ankle, limb.foot.tip) : toe.offset;
        leg.foot_end = end.isApprox(toe.offset) ? std::nullopt : std::optional(end);
    }
    return leg;
}

}  // namespace footplant::rig
