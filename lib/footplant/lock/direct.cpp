#include "footplant/lock/direct.h"

#include <cmath>

#include "footplant/lock/coupled.h"
#include "footplant/lock/grip.h"
#include "footplant/motion/curve_fit.h"
#include "footplant/motion/knee.h"

namespace footplant {
namespace {

/// The offsets are smooth, so the pelvis and the legs are solved together at about this rate. Each toe is then
/// locked frame by frame.
constexpr double knot_rate = 30;
constexpr double polish_level_time = 0.04;
constexpr double polish_straight_time = 0.03;
/// Roughly the weight with which a free toe resists a change of velocity between two knots.
constexpr double free_grip = 0.5;
/// Only a step can take up drift. In a plant much longer than this the body goes with its feet instead.
constexpr double long_stance = 2;
constexpr double least_path_weight = 0.1;
// Millimetres of pelvis spare the knees of good capture. For longer strides that would be a crouch.
constexpr double captured_knee_weight = 15;
constexpr double damaged_knee_weight = 6;
constexpr double clearing_time = 0.03;

struct Knots {
    int stride = 1;
    int frames = 0;

    [[nodiscard]] int size() const { return (frames - 2) / stride + 2; }
    /// The last knot may lie past the last frame.
    [[nodiscard]] int frame(int knot) const { return std::min(knot * stride, frames - 1); }
    [[nodiscard]] FrameRange edges(int knot) const { return {frame(knot), frame(knot + 1)}; }
    [[nodiscard]] bool holds(const Flags& held, int knot) const {
        return count_set(held, {(knot - 1) * stride + 1, (knot + 1) * stride}) > 0;
    }
    [[nodiscard]] Path per_frame(const Path& at_knots) const {
        return tabulate<Vec3>(frames, [&](int i) { return spline_at(at_knots, static_cast<double>(i) / stride); });
    }
};

std::vector<PelvisKnot> pelvis_knots(const Body& body, const Footing& footing, const std::vector<Signal>& holds,
                                     const Knots& knots) {
    Signal stance(body.edges());
    Signal hold(body.edges(), 1);
    for (int leg = 0; leg < count(holds); ++leg) {
        for (const FrameRange edges : footing.stillness[leg].stances()) {
            for (int edge = edges.start; edge < edges.end; ++edge) {
                stance[edge] = std::max(stance[edge], edges.size() * body.dt);
                hold[edge] = std::min(hold[edge], holds[leg][edge]);
            }
        }
    }
    return tabulate<PelvisKnot>(knots.size(), [&](int knot) {
        const int edge = std::min(knots.frame(knot), body.edges() - 1);
        const double weight = std::max(1 / (1 + square(square(stance[edge] / long_stance))), least_path_weight);
        return PelvisKnot{weight, (weight - 1) * hold[edge] * footing.slip[edge],
                          knots.holds(footing.restraints.pelvis, knot)};
    });
}

/// The least vertical offset, on top of the lift, that leaves toe and heel no deeper in the floor than they began.
double lowest_offset(const Body& body, const Floor& floor, const Grip& grip, int leg, int frame) {
    constexpr double no_floor = -1e3;
    if (floor.legs.empty()) {
        return no_floor;
    }
    const double toe = floor.legs[leg].toe[frame] - body.legs[leg].toe[frame].y();
    const double heel = floor.legs[leg].heel[frame] - body.legs[leg].heel[frame].y();
    return std::max(std::min(toe, 0.0), std::min(heel, 0.0) - grip.turn[frame].y()) - floor.lift[frame];
}

/// The velocity and its weight over several edges, whose grips act as springs in series.
void gather_grip(LegKnot& knot, const Grip& grip, FrameRange edges, double dt) {
    double give = 0;
    double total = 0;
    for (int edge = edges.start; edge < edges.end; ++edge) {
        give += 1 / (square(grip.weight[edge]) + square(free_grip));
        total += grip.weight[edge];
        knot.velocity += grip.weight[edge] * grip.step[edge];
    }
    if (total > 0) {
        knot.velocity /= total * dt;
        knot.grip = std::sqrt(std::max(edges.size() / give - square(free_grip), 0.0));
    }
}

std::vector<LegKnot> leg_knots(const Body& body, const Footing& footing, const Grip& grip, int leg,
                               const Knots& knots) {
    return tabulate<LegKnot>(knots.size(), [&](int i) {
        const int frame = knots.frame(i);
        const LegPose pose = body.legs[leg].at(frame);
        LegKnot knot{pose.heel - pose.hip + grip.turn[frame], (pose.heel - pose.hip).norm()};
        knot.slack = std::max(Knee(pose).longest() - knot.length, 0.0);
        knot.lowest = lowest_offset(body, footing.floor, grip, leg, frame);
        const FrameRange near = widened({frame, frame}, (knots.stride + 1) / 2, body.edges());
        const bool stands =
            count_set(footing.stillness[leg].toe, near) + count_set(footing.stillness[leg].heel, near) > 0;
        knot.height = {grip.rise[frame], stands || footing.floor.leaves_heights ? grip.rise_weight : 0};
        knot.held = knots.holds(footing.restraints.legs[leg], i);
        gather_grip(knot, grip, knots.edges(i), body.dt);
        return knot;
    });
}

/// Takes out the sliding that is left between the knots.
void polish(Path& offsets, const Grip& grip, const Flags& held, double dt) {
    CurveFit<Vec3> fit(count(offsets));
    fit.want_smooth(polish_level_time / dt, polish_straight_time / dt);
    for (int frame = 0; frame < count(offsets); ++frame) {
        const bool is_held = held[frame] != 0;
        fit.want_value(frame, is_held ? Vec3(-level(offsets[frame])) : Vec3::Zero(),
                       is_held ? square(hard_grip / dt) : 1);
        if (frame < count(grip.step) && grip.weight[frame] >= hard_grip) {
            fit.want_step(frame, level(grip.step[frame] - offsets[frame + 1] + offsets[frame]), square(hard_grip / dt));
        }
    }
    const Path rest = std::move(fit).solve();
    for (int frame = 0; frame < count(offsets); ++frame) {
        offsets[frame] += rest[frame];
    }
}

/// Raises the foot, smoothly, by what it still sinks into the floor.
void clear_floor(Path& offsets, const Body& body, const Floor& floor, const Grip& grip, int leg) {
    const Signal clearance = tabulate<double>(body.frames(), [&](int frame) {
        return std::min(offsets[frame].y() - lowest_offset(body, floor, grip, leg, frame), 0.0);
    });
    const Signal depth = smooth_underside(clearance, clearing_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        offsets[frame].y() -= depth[frame];
    }
}

}  // namespace

Targets direct_targets(const Body& body, const Footing& footing, const std::vector<Signal>& holds) {
    const Knots knots{frames_in(1 / knot_rate, body.dt), body.frames()};
    CoupledProblem problem{knots.stride * body.dt, footing.restraints.keeps_path,
                           std::lerp(captured_knee_weight, damaged_knee_weight, footing.damage),
                           pelvis_knots(body, footing, holds, knots)};
    std::vector<Grip> grips;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        grips.push_back(grip_of(body, footing, leg, holds[leg]));
        problem.legs.push_back(leg_knots(body, footing, grips.back(), leg, knots));
    }
    const std::vector<Path> offsets = solve_coupled(problem);

    const Signal& lift = footing.floor.lift;
    Targets targets{knots.per_frame(offsets[0])};
    for (int frame = 0; frame < body.frames(); ++frame) {
        targets.pelvis[frame].y() += lift[frame];
    }
    for (int leg = 0; leg < count(body.legs); ++leg) {
        LegTargets foot{knots.per_frame(offsets[leg + 1])};
        polish(foot.toe, grips[leg], footing.restraints.legs[leg], body.dt);
        clear_floor(foot.toe, body, footing.floor, grips[leg], leg);
        foot.heel = std::move(grips[leg].turn);
        for (int frame = 0; frame < body.frames(); ++frame) {
            foot.toe[frame].y() += lift[frame];
            foot.heel[frame] += foot.toe[frame];
        }
        targets.legs.push_back(std::move(foot));
    }
    return targets;
}

}  // namespace footplant
