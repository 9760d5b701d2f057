#include "footplant/core/ik/leg_chain.h"

#include <cmath>

namespace footplant {
namespace {

/// The turn that brings the end of `bone` to `height` above its start, or as near as a toe can bend.
Quat raise_to(const Vec3& bone, double height) {
    if (bone.y() >= height) {
        return Quat::Identity();
    }
    // A toe that points straight down has no way to turn that raises it.
    const double outward = horizontal(bone).norm();
    const double rise = std::min(height, bone.y() + outward / 2);
    const double left = std::sqrt(std::max(bone.squaredNorm() - square(rise), 0.0));
    return shortest_arc(bone, left * unit_or(horizontal(bone), Vec3::Zero()) + Vec3(0, rise, 0));
}

}  // namespace

double soft_reach(double wanted, double limit, double softness) {
    if (softness <= 0) {
        return std::min(wanted, limit);
    }
    return wanted > limit - softness ? limit - softness * std::exp(-(wanted - limit + softness) / softness) : wanted;
}

LegTurns turn_leg(const LegPose& pose, const LegGoal& goal) {
    const Vec3 thigh = pose.knee - pose.hip;
    const Vec3 shin = pose.heel - pose.knee;
    const Quat bend(Eigen::AngleAxisd(goal.bend, pose.side));
    const Vec3 span = thigh + bend * shin;

    LegTurns turns;
    turns.thigh = shortest_arc(span, goal.heel - goal.hip);
    turns.shin = turns.thigh * bend;
    turns.pose.hip = goal.hip;
    turns.pose.knee = goal.hip + turns.thigh * thigh;
    turns.pose.heel = goal.hip + turns.thigh * span;
    turns.pose.side = turns.thigh * pose.side;

    turns.foot = shortest_arc(pose.toe - pose.heel, goal.toe - turns.pose.heel);
    turns.pose.toe = turns.pose.heel + turns.foot * (pose.toe - pose.heel);

    const Vec3 toe_bone = turns.foot * (pose.tip - pose.toe);
    const Quat curl = raise_to(toe_bone, goal.lowest_tip - turns.pose.toe.y());
    turns.toe = curl * turns.foot;
    turns.pose.tip = turns.pose.toe + curl * toe_bone;
    return turns;
}

}  // namespace footplant
