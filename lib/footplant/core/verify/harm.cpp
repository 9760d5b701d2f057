#include "footplant/core/verify/harm.h"

#include <array>
#include <cmath>

#include "footplant/core/ik/reach.h"

namespace footplant {
namespace {

constexpr double furthest_miss = 0.015;
constexpr double deepest_crouch = 0.04;
// Of a foot from where it was under its hip.
constexpr double usual_stray = 0.12;
constexpr double half_stance = 0.35;
constexpr double greatest_stride_change = 0.12;
constexpr double greatest_bend = radians(35);
constexpr double greatest_foot_turn = radians(25);

constexpr std::array kinds = {Harm::Kind::out_of_reach, Harm::Kind::pose_change, Harm::Kind::too_far};

/// By kind, each as a share of its limit.
std::array<double, kinds.size()> severities(const LegPose& pose, const LegGoal& goal, double lift,
                                            double furthest_stray, double furthest_move) {
    const LegTurns turns = turn_leg(pose, goal);
    const Vec3 body_move = goal.hip - pose.hip;
    const double miss = (turns.pose.toe - goal.toe).norm();
    const double stray = (goal.toe - pose.toe - body_move).norm();
    const double moved = std::max({body_move.squaredNorm(), (turns.pose.knee - pose.knee).squaredNorm(),
                                   (turns.pose.heel - pose.heel).squaredNorm(), (goal.toe - pose.toe).squaredNorm()});
    return {std::max(miss / furthest_miss, (lift - body_move.y()) / deepest_crouch),
            std::max({stray / furthest_stray, std::abs(goal.bend) / greatest_bend,
                      2 * turns.foot.vec().norm() / greatest_foot_turn}),
            std::sqrt(moved) / furthest_move};
}

}  // namespace

std::vector<Harm> find_harm(const Body& body, const Targets& targets, const ContactConstraints& constraints,
                            double strength, double furthest_move) {
    const int stride = sparse_stride(body.dt);
    const Signal speeds = tabulate<double>(body.intervals() / stride,
                                           [&](int i) { return ground_speed(body.pelvis, i * stride, body.dt); });
    const double speed = quantile(speeds, 0.75);
    const double furthest_stray =
        usual_stray + std::min(half_stance * std::abs(constraints.slip_share) * speed, greatest_stride_change);
    std::vector<Harm> harms;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        bool goes_on = false;
        for (int frame = 0; frame < body.frames(); frame += stride) {
            const LegPose pose = body.legs[leg].at(frame);
            const auto shares = severities(pose, goal_at(pose, targets, leg, frame),
                                           strength * constraints.floor.lift[frame], furthest_stray, furthest_move);
            const auto kind = std::ranges::max_element(shares) - shares.begin();
            const bool began = goes_on;
            goes_on = shares[kind] > 1;
            if (!goes_on) {
                continue;
            }
            if (!began) {
                harms.push_back({kinds[kind], leg, {frame, frame}});
            }
            Harm& harm = harms.back();
            harm.frames.end = std::min(frame + stride, body.frames());
            if (shares[kind] > harm.severity) {
                harm.severity = shares[kind];
                harm.kind = kinds[kind];
            }
        }
    }
    return harms;
}

}  // namespace footplant
