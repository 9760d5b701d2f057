#include "footplant/core/solve/solvers.h"

#include <cmath>

#include "footplant/core/motion/curve_fit.h"
#include "footplant/core/motion/knee.h"
#include "footplant/core/solve/coupled.h"
#include "footplant/core/solve/foot_lock.h"

namespace footplant {
namespace {

/// The offsets are smooth, so the pelvis and the legs are solved together at about this rate. Each toe is then
/// locked frame by frame.
constexpr double knot_rate = 30;
constexpr double polish_level_time = 0.04;
constexpr double polish_straight_time = 0.03;
/// Roughly the weight with which a free toe resists a change of velocity between two knots.
constexpr double free_weight = 0.5;
/// Only a step can take up drift. In a plant much longer than this the body goes with its feet instead.
constexpr double long_stance = 2;
constexpr double least_path_weight = 0.1;
// Millimetres of pelvis spare the knees of good capture. For longer strides that would be a crouch.
constexpr double captured_knee_weight = 15;
constexpr double damaged_knee_weight = 6;
constexpr double smoothest_toes = 5;
constexpr double clearing_time = 0.03;

struct Knots {
    int stride = 1;
    int frames = 0;

    [[nodiscard]] int size() const { return (frames - 2) / stride + 2; }
    /// The last knot may lie past the last frame.
    [[nodiscard]] int frame(int knot) const { return std::min(knot * stride, frames - 1); }
    [[nodiscard]] FrameRange intervals(int knot) const { return {frame(knot), frame(knot + 1)}; }
    [[nodiscard]] bool holds(const Flags& held, int knot) const {
        return count_set(held, {(knot - 1) * stride + 1, (knot + 1) * stride}) > 0;
    }
    [[nodiscard]] Path per_frame(const Path& at_knots) const {
        return tabulate<Vec3>(frames, [&](int i) { return spline_at(at_knots, static_cast<double>(i) / stride); });
    }
};

std::vector<PelvisKnot> pelvis_knots(const Body& body, const ContactConstraints& constraints,
                                     const std::vector<Signal>& holds, const Knots& knots, double stiffness) {
    Signal stance(body.intervals());
    Signal hold(body.intervals(), 1);
    for (int leg = 0; leg < count(holds); ++leg) {
        for (const FrameRange intervals : constraints.stillness[leg].stances()) {
            for (int interval = intervals.start; interval < intervals.end; ++interval) {
                stance[interval] = std::max(stance[interval], intervals.size() * body.dt);
                hold[interval] = std::min(hold[interval], holds[leg][interval]);
            }
        }
    }
    return tabulate<PelvisKnot>(knots.size(), [&](int knot) {
        const int interval = std::min(knots.frame(knot), body.intervals() - 1);
        const double weight = std::max(1 / (1 + square(square(stance[interval] / long_stance))), least_path_weight);
        return PelvisKnot{weight * stiffness, (weight - 1) * hold[interval] * constraints.slip[interval],
                          knots.holds(constraints.pinned.pelvis, knot), constraints.held[interval] != 0};
    });
}

/// The least vertical offset, on top of the lift, that keeps the toe as high as the floor asks, and the heel no deeper
/// in it than it began.
double lowest_offset(const Body& body, const ContactConstraints& constraints, const FootLock& lock, int leg,
                     int frame) {
    constexpr double no_floor = -1e3;
    const Floor& floor = constraints.floor;
    if (floor.legs.empty()) {
        return no_floor;
    }
    const double heel = floor.legs[leg].heel[frame] - body.legs[leg].heel[frame].y();
    return std::max(std::lerp(floor.legs[leg].lowest[frame], floor.legs[leg].cleared[frame], constraints.clearing),
                    std::min(heel, 0.0) - lock.turn[frame].y() - floor.lift[frame]);
}

/// The velocity and its weight over several intervals, whose locks act as springs in series.
void gather_lock(LegKnot& knot, const FootLock& lock, FrameRange intervals, double dt) {
    double give = 0;
    double total = 0;
    for (int interval = intervals.start; interval < intervals.end; ++interval) {
        give += 1 / (square(lock.weight[interval]) + square(free_weight));
        total += lock.weight[interval];
        knot.velocity += lock.weight[interval] * lock.step[interval];
    }
    if (total > 0) {
        knot.velocity /= total * dt;
        knot.velocity_weight = std::sqrt(std::max(intervals.size() / give - square(free_weight), 0.0));
    }
}

std::vector<LegKnot> leg_knots(const Body& body, const ContactConstraints& constraints, const FootLock& lock, int leg,
                               const Knots& knots) {
    return tabulate<LegKnot>(knots.size(), [&](int i) {
        const int frame = knots.frame(i);
        const LegPose pose = body.legs[leg].at(frame);
        LegKnot knot{pose.heel - pose.hip + lock.turn[frame], (pose.heel - pose.hip).norm()};
        knot.slack = std::max(Knee(pose).longest() - knot.length, 0.0);
        knot.lowest = lowest_offset(body, constraints, lock, leg, frame);
        const FrameRange near = widened({frame, frame}, (knots.stride + 1) / 2, body.intervals());
        const bool stands =
            count_set(constraints.stillness[leg].toe, near) + count_set(constraints.stillness[leg].heel, near) > 0;
        knot.height = {lock.rise[frame], stands || constraints.floor.leaves_heights ? lock.rise_weight : 0};
        knot.held = knots.holds(constraints.pinned.legs[leg], i);
        gather_lock(knot, lock, knots.intervals(i), body.dt);
        return knot;
    });
}

/// Takes out the sliding that is left between the knots.
void polish(Path& offsets, const FootLock& lock, const Flags& held, double dt) {
    CurveFit<Vec3> fit(count(offsets));
    fit.add_smoothness(polish_level_time / dt, polish_straight_time / dt);
    for (int frame = 0; frame < count(offsets); ++frame) {
        const bool is_held = held[frame] != 0;
        fit.add_value(frame, is_held ? Vec3(-horizontal(offsets[frame])) : Vec3::Zero(),
                      is_held ? square(hard_weight / dt) : 1);
        if (frame < count(lock.step) && lock.weight[frame] >= hard_weight) {
            fit.add_difference(frame, horizontal(lock.step[frame] - offsets[frame + 1] + offsets[frame]),
                               square(hard_weight / dt));
        }
    }
    const Path rest = std::move(fit).solve();
    for (int frame = 0; frame < count(offsets); ++frame) {
        offsets[frame] += rest[frame];
    }
}

/// Raises the foot, smoothly, by what it still sinks into the floor.
void clear_floor(Path& offsets, const Body& body, const ContactConstraints& constraints, const FootLock& lock,
                 int leg) {
    const Signal clearance = tabulate<double>(body.frames(), [&](int frame) {
        return std::min(offsets[frame].y() - lowest_offset(body, constraints, lock, leg, frame), 0.0);
    });
    const Signal depth = lower_envelope(clearance, clearing_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        offsets[frame].y() -= depth[frame];
    }
}

}  // namespace

Targets direct_targets(const Body& body, const ContactConstraints& constraints, const std::vector<Signal>& holds,
                       double path_stiffness, const Spread& spread) {
    const Knots knots{frames_in(1 / knot_rate, body.dt), body.frames()};
    CoupledProblem problem{knots.stride * body.dt, constraints.pinned.keeps_path,
                           std::lerp(captured_knee_weight, damaged_knee_weight, constraints.damage),
                           pelvis_knots(body, constraints, holds, knots, path_stiffness)};
    problem.toe_stiffness = constraints.spares_jerk ? smoothest_toes : 1;
    std::vector<FootLock> locks(body.legs.size());
    problem.legs = tabulate<std::vector<LegKnot>>(count(body.legs), spread, [&](int leg) {
        locks[leg] = foot_lock(body, constraints, leg, holds[leg]);
        return leg_knots(body, constraints, locks[leg], leg, knots);
    });
    const std::vector<Path> offsets = solve_coupled(problem);

    const Signal& lift = constraints.floor.lift;
    Targets targets{knots.per_frame(offsets[0])};
    for (int frame = 0; frame < body.frames(); ++frame) {
        targets.pelvis[frame].y() += lift[frame];
    }
    targets.legs = tabulate<LegTargets>(count(body.legs), spread, [&](int leg) {
        LegTargets foot{knots.per_frame(offsets[leg + 1])};
        polish(foot.toe, locks[leg], constraints.pinned.legs[leg], body.dt);
        clear_floor(foot.toe, body, constraints, locks[leg], leg);
        foot.heel = std::move(locks[leg].turn);
        for (int frame = 0; frame < body.frames(); ++frame) {
            foot.toe[frame].y() += lift[frame];
            foot.heel[frame] += foot.toe[frame];
        }
        return foot;
    });
    return targets;
}

}  // namespace footplant
