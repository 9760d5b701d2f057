#include "footplant/core/solve/correct.h"

#include "footplant/core/analysis/sole_schedule.h"
#include "footplant/core/ik/article.h"

namespace footplant {
namespace {

/// A move of the whole body by less than this, in metres or radians, is not worth making.
constexpr double unseen_move = 0.001;
/// The share of the reach that may be lost which the solver aims for, since its terms give a little.
constexpr double aimed_loss = 0.85;

GroundTransform move_at(const std::vector<GroundTransform>& moves, int frame) {
    return moves.empty() ? GroundTransform{} : moves[frame];
}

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

/// `body` is the segment unrolled and over still ground, after the `moves` with which its root follows its feet.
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

CorrectedSegment by_least_squares(const Problem& problem, const SegmentAnalysis& segment, const Spread& spread) {
    auto [parameters, slips] = segment.body->is_robot() ? solve_every_frame(problem, spread) : solve(problem, spread);
    if (const Loop& loop = segment.loop; loop.exists() && loop.period < loop.frames) {
        parameters.col(loop.period) = parameters.col(0);
    }
    const Quat unlevel = segment.levelling.value_or(RigidMotion{}).turn.conjugate();
    Path shift = tabulate<Vec3>(segment.part.frames.size(),
                                [&](int frame) -> Vec3 { return unlevel * Vec3(&parameters(0, frame)); });
    return {{segment.part.frames, turns_of(problem.body, parameters), std::move(shift)}, std::move(slips)};
}

/// Zero at the ends.
Path accelerations_of(const Path& path, double dt) {
    return tabulate<Vec3>(count(path), [&](int i) {
        return i > 0 && i + 1 < count(path) ? Vec3((path[i - 1] - 2 * path[i] + path[i + 1]) / square(dt))
                                            : Vec3::Zero();
    });
}

bool passes_limits(const Take& take, const SegmentAnalysis& segment) {
    constexpr double rounding = 1e-5;  // In radians.
    return std::ranges::any_of(take.model.character().legs, [&](const Leg& leg) {
        return std::ranges::max(past_limits(take.model.skeleton(), take.clip, leg.hinges, segment.part.frames)) >
               rounding;
    });
}

/// Adds the moves of the whole body that the settings ask for. Returns whether any of them shows.
bool add_whole_moves(Correction& correction, const SegmentAnalysis& segment, double strength) {
    correction.levelling = segment.levelling;
    correction.transforms = segment.removal;
    correction.extracted = segment.removed;
    const std::vector<GroundTransform> moves = following_moves(segment, strength);
    for (int frame = segment.loop.own().start; frame < segment.loop.own().end && !moves.empty(); ++frame) {
        correction.transforms.push_back(moves[frame].after(move_at(segment.transforms, frame)));
    }
    const auto shows = [](const GroundTransform& move) {
        return move.shift.norm() > unseen_move || std::abs(move.sine) > unseen_move;
    };
    return correction.levelling || correction.extracted.any() || std::ranges::any_of(correction.transforms, shows);
}

}  // namespace

std::optional<CorrectedSegment> correct_segment(const Take& take, const SegmentAnalysis& segment, const Bounds& bounds,
                                                const Effort& effort) {
    // The limbs are solved as if a root that follows had taken up all that it can.
    const std::vector<GroundTransform> moves = following_moves(segment, 1);
    const SharedBody body = transformed(over_still_ground(segment), moves);
    const bool is_solved = body->is_robot() ? soles_stray(segment, *body) || passes_limits(take, segment)
                                            : effort.overall() > 0 && has_something_to_gain(segment, *body);
    CorrectedSegment result{{segment.part.frames, {}, Path(segment.part.frames.size(), Vec3::Zero())}};
    if (is_solved && take.options.solver == Solver::direct) {
        Problem problem = problem_of(take, segment, *body, moves, effort);
        problem.bounds = bounds;
        if (body->is_robot()) {
            problem.root_accelerations = accelerations_of(body->pelvis, body->dt);
            problem.bounds.shake =
                quantile(body->frames(), 0.5, [&](int i) { return problem.root_accelerations[i].norm(); });
        }
        problem.extremes = extremes_of(segment.body->pelvis, segment.leaning.rests, problem);
        result = by_least_squares(problem, segment, take.model.spread());
        result.correction.poses_arms = segment.poses_trunk();
    } else if (is_solved) {
        const Targets targets = article_targets(*body, segment, take.options, take.model.spread());
        result.correction = {segment.part.frames, leg_chain_turns(take.model, take.clip, segment, targets),
                             targets.pelvis};
    }
    const bool moves_whole = add_whole_moves(result.correction, segment, effort.strength);
    return is_solved || moves_whole ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace footplant
