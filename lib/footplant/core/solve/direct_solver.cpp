#include "footplant/core/solve/direct_solver.h"

#include "footplant/core/analysis/sole_schedule.h"

namespace footplant {
namespace {

/// The share of the reach that may be lost which the solver aims for, since its terms give a little.
constexpr double aimed_loss = 0.85;

/// A last frame that repeats the first is placed itself, since it may be a little off.
std::vector<Placement> placements_of(const SegmentAnalysis& segment, const std::vector<GroundTransform>& moves) {
    const Loop& loop = segment.loop;
    return tabulate<Placement>(loop.unrolled_frames(), [&](int frame) {
        const int source = frame == loop.own().end - 1 ? loop.frames - 1 : loop.source(frame);
        const GroundTransform travel{.shift = loop.travel_at(frame, source)};
        return Placement{source, move_at(moves, frame).after(move_at(segment.transforms, frame).after(travel))};
    });
}

/// For the trunk and each arm. An arm changes only about the times when it rests, and the spine only with an arm.
std::vector<Flags> pinned_trunk(const SegmentAnalysis& segment, const Body& body) {
    constexpr double easing_time = 0.5;  // In seconds.
    std::vector<Flags> pinned(1 + body.arms.size(), Flags(body.frames(), 1));
    const std::vector<BodyPart> parts = body.parts();
    for (int part = 0; part < count(parts); ++part) {
        for (const FrameRange run :
             parts[part].is_of_arm() ? runs_of(segment.resting[part]) : std::vector<FrameRange>()) {
            const FrameRange free = widened(run, frames_in(easing_time, body.dt), body.frames());
            for (int i = free.start; i < free.end; ++i) {
                pinned.front()[i] = pinned[1 + parts[part].limb][i] = segment.pinned.limbs.front()[i];
            }
        }
    }
    return pinned;
}

Problem problem_of(const Take& take, const SegmentAnalysis& segment, const Body& body,
                   const std::vector<GroundTransform>& moves, const Effort& effort) {
    const Loop& loop = segment.loop;
    const RigidMotion level = segment.levelling.value_or(RigidMotion{});
    Problem problem{.clip = take.clip,
                    .body = parameterize_legs(take.model, take.clip, segment.part.frames, *segment.body),
                    .world = WorldTransform{level.turn.toRotationMatrix(), level.shift} * take.model.world(),
                    .dt = body.dt,
                    .frames = {loop.margin, loop.own_intervals().end + 1},
                    .is_cycle = loop.exists(),
                    .placements = placements_of(segment, moves),
                    .schedule = body.is_robot() ? schedule_soles(segment, body, take.model.character().legs,
                                                                 slip_left(segment), effort)
                                                : schedule_sites(segment, body, slip_left(segment), effort),
                    .root = root_path(segment, effort),
                    .pinned = segment.pinned,
                    .frozen = segment.held};
    if (segment.poses_trunk()) {
        for (int i = 0; i < body.intervals(); ++i) {
            const auto stirs = [&](const ArmPath& arm) {
                return (arm.wrist[i + 1] - arm.wrist[i]).norm() > exact_speed * body.dt;
            };
            problem.frozen[i] = std::ranges::any_of(body.arms, stirs) ? 0 : problem.frozen[i];
        }
        parameterize_trunk(problem.body, take.model, take.clip);
        std::ranges::move(pinned_trunk(segment, body), std::back_inserter(problem.pinned.limbs));
    }
    const auto root_at = [&](int frame) {
        return problem.placements[loop.margin + frame].place.moved(level.of(segment.body->pelvis[frame]));
    };
    problem.travel = horizontal(root_at(loop.frames - 1) - root_at(0));
    for (const FrameRange run :
         runs_where(count(effort.hold), [&](int i) { return effort.hold[i] == 0 && !body.is_robot(); })) {
        fill(problem.pinned.pelvis, run, true);
        std::ranges::for_each(problem.pinned.limbs, [&](Flags& limb) { fill(limb, run, true); });
    }
    return problem;
}

/// The ends of the box round `pelvis`, among which the range that it may lose is shared out. Where the body `leans` on
/// other parts, the drift that the root takes out is no loss.
std::vector<Extreme> extremes_of(const Path& pelvis, const Flags& leans, const Problem& problem) {
    Eigen::AlignedBox3d box;
    std::ranges::for_each(pelvis, [&](const Vec3& point) { box.extend(horizontal(point)); });
    const double range = box.diagonal().norm();
    const double loss = (1 - problem.bounds.kept_reach) * range + problem.bounds.lost_reach;
    std::vector<Extreme> extremes;
    for (const int axis : {0, 2}) {
        for (const double sign : {1, -1}) {
            const auto furthest = std::ranges::min_element(pelvis, {}, [&](const Vec3& at) { return sign * at[axis]; });
            const double share = loss / range * box.sizes()[axis];
            // Along an axis that counts for little, it may lose the whole range.
            if (loss < range && 4 * square(box.sizes()[axis]) > loss * range) {
                const int frame = problem.frames.start + static_cast<int>(furthest - pelvis.begin());
                extremes.push_back(
                    {frame, sign * Vec3::Unit(axis),
                     aimed_loss * share / 2 +
                         (leans[frame] != 0 ? std::max(sign * problem.root.target[frame][axis], 0.0) : 0)});
            }
        }
    }
    return extremes;
}

/// Zero at the ends.
Path accelerations_of(const Path& path, double dt) {
    return tabulate<Vec3>(count(path), [&](int i) {
        return i > 0 && i + 1 < count(path) ? Vec3((path[i - 1] - 2 * path[i] + path[i + 1]) / square(dt))
                                            : Vec3::Zero();
    });
}

}  // namespace

CorrectedSegment solve_directly(const Take& take, const SegmentAnalysis& segment, const Body& body,
                                const std::vector<GroundTransform>& moves, const Bounds& bounds, const Effort& effort) {
    Problem problem = problem_of(take, segment, body, moves, effort);
    problem.bounds = bounds;
    problem.extremes = extremes_of(segment.body->pelvis, segment.leaning.rests, problem);
    if (body.is_robot()) {
        problem.root_accelerations = accelerations_of(body.pelvis, body.dt);
        problem.bounds.shake =
            quantile(body.frames(), 0.5, [&](int i) { return problem.root_accelerations[i].norm(); });
    }
    auto [parameters, slips] = (body.is_robot() ? solve_every_frame : solve)(problem, take.model.spread());
    if (const Loop& loop = segment.loop; loop.exists() && loop.period < loop.frames) {
        parameters.col(loop.period) = parameters.col(0);
    }
    const Quat unlevel = segment.levelling.value_or(RigidMotion{}).turn.conjugate();
    Path shift = tabulate<Vec3>(segment.part.frames.size(),
                                [&](int frame) -> Vec3 { return unlevel * Vec3(&parameters(0, frame)); });
    Correction correction{segment.part.frames, turns_of(problem.body, parameters), std::move(shift)};
    correction.poses_arms = segment.poses_trunk();
    return {std::move(correction), std::move(slips)};
}

}  // namespace footplant
