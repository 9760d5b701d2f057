#include "footplant/core/solve/knots.h"

namespace footplant {

double Knots::input_pop(const MidJoint& mid_joint, int knot) const {
    const auto bend = [&](int step) {
        return mid_joint.bends
            [problem.placements[std::clamp(frames[knot] + step * stride, 0, count(problem.placements) - 1)].source];
    };
    return (bend(-1) - 2 * bend(0) + bend(1)) / square(stride * problem.dt);
}

Knots knots_of(const Problem& problem, int stride) {
    const int intervals = problem.frames.size() - 1;
    // A very short clip still has enough knots for every term.
    stride = std::clamp(intervals / longest_span, 1, stride);
    const int spans = (intervals + stride / 2) / stride;
    Knots knots{
        problem,
        tabulate<int>(spans + (problem.is_cycle ? longest_span - 1 : 1),
                      [&](std::int64_t i) { return problem.frames.start + static_cast<int>(i * intervals / spans); }),
        stride,
        spans + (problem.is_cycle ? 0 : 1),
        spans - (problem.frames.size() > problem.body.frames.size() ? 1 : 0),
        {0, count(problem.body.limbs)},
        {0, problem.body.size()}};
    knots.reference = Parameters::Zero(problem.body.size(), knots.size());
    knots.pinned.resize(problem.body.size(), knots.size());
    for (int knot = 0; knot < knots.size(); ++knot) {
        const int frame = knots.frames[knot];
        knots.reference.col(knot).head<root_parameters>() =
            problem.root.target[frame] + Vec3(0, problem.schedule.lift[frame], 0);
        auto pinned = knots.pinned.col(knot);
        pinned.head<root_parameters>() = problem.pinned.keeps_path || knots.is_near(problem.pinned.pelvis, knot);
        pinned[1] = knots.is_near(problem.pinned.pelvis, knot);
        for (int limb = 0; limb < count(problem.body.limbs); ++limb) {
            const FrameRange own = problem.body.limbs[limb].parameters;
            pinned.segment(own.start, own.size()) = knots.is_near(problem.pinned.limbs[limb], knot);
        }
    }
    return knots;
}

Poses poses_at(const Knots& knots, const Parameters& parameters) {
    Poses poses(knots.size(), std::vector<LimbPose>(knots.limbs.end));
    LimbPose pose;
    for (int knot = 0; knot < knots.size(); ++knot) {
        for (int limb = knots.limbs.start; limb < knots.limbs.end; ++limb) {
            pose_limb(knots.problem, knots.problem.body.limbs[limb], knots.frames[knot], &parameters(0, knot), pose);
            poses[knot][limb] = {{}, pose.sites, pose.sole};
        }
    }
    return poses;
}

Parameters interpolated(const Knots& knots, const Parameters& parameters, const Knots& dense) {
    const Parameters changes = parameters - knots.reference;
    const auto at = [&](int knot) {
        return changes.col(knots.problem.is_cycle ? (knot + knots.own) % knots.own
                                                  : std::clamp(knot, 0, knots.own - 1));
    };
    Parameters result = dense.reference;
    for (int i = 0, knot = 0; i < dense.size(); ++i) {
        knot += dense.frames[i] > knots.frames[knot + 1] ? 1 : 0;
        const double t =
            static_cast<double>(dense.frames[i] - knots.frames[knot]) / (knots.frames[knot + 1] - knots.frames[knot]);
        result.col(i) += at(knot) + square(t) * (3 - 2 * t) * (at(knot + 1) - at(knot)) +
                         t * (1 - t) / 2 * ((1 - t) * (at(knot + 1) - at(knot - 1)) - t * (at(knot + 2) - at(knot)));
    }
    return dense.pinned.select(dense.reference, result);
}

}  // namespace footplant
