#include "footplant/core/solve/correct.h"

#include <cmath>
#include <limits>

#include "footplant/core/analysis/threshold.h"
#include "footplant/core/ik/reach.h"
#include "footplant/core/solve/solvers.h"

namespace footplant {
namespace {

/// A cycle is keyed by hand and seen again and again, so its joints are moved by less than this.
constexpr double furthest_cycle_move = 0.098;
/// Plants that stray, and bodies that float, by less than this leave nothing to gain.
constexpr double unseen = 0.001;
// Only a step can take up drift. In a stance that is longer than this, and drifts further, the body goes with its feet.
constexpr double drifting_stance = 5;
constexpr double least_drift = 0.3;
constexpr double drift_blend = 0.15;

bool has_something_to_gain(const Body& body, const ContactConstraints& constraints) {
    const auto seen = [](const Signal& offsets) {
        return std::ranges::any_of(offsets, [](double offset) { return std::abs(offset) > unseen; });
    };
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        const FootStillness& still = constraints.stillness[leg];
        Vec3 strayed = Vec3::Zero();
        double swivelled = 0;
        for (int interval = 0; interval < body.intervals(); ++interval) {
            const bool counts = still.either(interval) && constraints.pinned.legs[leg][interval] == 0;
            const Path& point = still.toe[interval] != 0 ? path.toe : path.heel;
            strayed = counts ? Vec3(strayed + horizontal(point[interval + 1] - point[interval])) : Vec3::Zero();
            const Vec3 across = unit_or(path.foot(interval).cross(Vec3::UnitY()), Vec3::Zero());
            swivelled = counts && still.both(interval) ? swivelled + across.dot(path.foot(interval + 1)) : 0;
            if (strayed.norm() > unseen || std::abs(swivelled) > unseen) {
                return true;
            }
        }
        if (!constraints.floor.legs.empty() && (seen(constraints.floor.legs[leg].settle) ||
                                                std::ranges::max(constraints.floor.legs[leg].lowest) > unseen)) {
            return true;
        }
    }
    return seen(constraints.floor.lift);
}

ContactConstraints constraints_of(const SegmentAnalysis& segment, const Floor& floor) {
    const Loop& loop = segment.loop;
    const Contacts contacts = unrolled(segment.contacts, loop);
    ContactConstraints constraints{contacts,
                                   stillness_of(contacts, loop.unrolled_frames()),
                                   segment.steps,
                                   segment.ground.slip,
                                   segment.ground.share,
                                   segment.damage.slide,
                                   floor,
                                   segment.pinned,
                                   segment.held};
    for (int i = 0; i < count(constraints.slip) && segment.ground.turn != 0; ++i) {
        constraints.slip[i] = segment.transforms[i].turned(constraints.slip[i]);
    }
    for (int interval = 0; loop.exists() && loop.period < loop.frames && interval + 1 < loop.unrolled_frames();
         ++interval) {
        if (loop.source(interval + 1) == 0) {
            constraints.seams.push_back(interval);
        }
    }
    for (const LegPath& leg : segment.body->legs) {
        constraints.seam_gaps.emplace_back(leg.toe.back() - leg.toe.front() - loop.travel);
    }
    return constraints;
}

/// `floor` as a bound alone: it asks for no change of height.
Floor with_heights_left(Floor floor, const Body& body) {
    floor.leaves_heights = true;
    floor.flattens = false;
    floor.roughness = 0;
    std::ranges::fill(floor.lift, 0);
    for (int leg = 0; leg < count(floor.legs); ++leg) {
        LegFloor& under = floor.legs[leg];
        std::ranges::fill(under.settle, 0);
        under.lowest = under.cleared = tabulate<double>(
            body.frames(), [&](int i) { return std::min(under.toe[i] - body.legs[leg].toe[i].y(), 0.0); });
    }
    return floor;
}

struct Problem {
    const SegmentAnalysis& segment;
    const Body& body;
    const ContactConstraints& constraints;
    const TakeOptions& options;
    const Spread& spread;
};

std::vector<Harm> harms_of(const Problem& problem, const Targets& targets) {
    const auto& [segment, body, constraints, options, spread] = problem;
    const bool is_cycle = segment.motion == Motion::in_place && segment.loop.exists() && !options.ground_speed &&
                          !constraints.floor.flattens;
    std::vector<Harm> harms = find_harm(body, targets, constraints, options.strength,
                                        is_cycle ? furthest_cycle_move : std::numeric_limits<double>::infinity());
    for (Harm& harm : harms) {
        const FrameRange own = overlap(harm.frames, segment.loop.own());
        harm.frames = {own.start - segment.loop.margin, own.end - segment.loop.margin};
    }
    std::erase_if(harms, [](const Harm& harm) { return harm.frames.size() <= 0; });
    return harms;
}

Targets by_the_article(const Problem& problem) {
    const auto& [segment, body, constraints, options, spread] = problem;
    std::vector<Signal> weights;
    for (const FootContacts& foot : constraints.contacts) {
        weights.push_back(plant_weights(foot.toe, body, options.threshold));
    }
    Targets targets = options.solver == Solver::relax ? relax_targets(body, constraints, weights, options.relax)
                                                      : inertial_targets(body, constraints, options.inertial);
    scale_and_pin(targets, constraints.pinned, options.strength, body.dt);
    reach_softly(targets, body, constraints, options.leg_chain);
    return targets;
}

Targets by_least_squares(const Problem& problem, const Concessions& concessions) {
    Targets targets = direct_targets(problem.body, problem.constraints, concessions.holds, concessions.path_stiffness,
                                     problem.spread);
    scale_and_pin(targets, problem.constraints.pinned, problem.options.strength, problem.body.dt);
    reach_smoothly(targets, problem.body, problem.constraints, concessions.knee_stiffness, problem.spread);
    return targets;
}

/// `targets` in the file's own world and the clip's own frames.
Targets brought_back(Targets targets, const SegmentAnalysis& segment) {
    const auto back = [&](Path& offsets) {
        for (int frame = 0; frame < count(segment.transforms) && segment.ground.turn != 0; ++frame) {
            offsets[frame] = segment.transforms[frame].inverse().turned(offsets[frame]);
        }
        for (int frame = 0; frame < count(offsets) && segment.levelling; ++frame) {
            offsets[frame] = segment.levelling->turn.conjugate() * offsets[frame];
        }
        offsets = rolled_up(std::move(offsets), segment.loop);
    };
    back(targets.pelvis);
    for (LegTargets& leg : targets.legs) {
        back(leg.toe);
        back(leg.heel);
        leg.bend = rolled_up(std::move(leg.bend), segment.loop);
        leg.tip_room = rolled_up(std::move(leg.tip_room), segment.loop);
    }
    return targets;
}

/// The part of the slip that the drift of long stances accounts for. Empty if there is none, or the body is not free.
Path drift_of_stances(const Problem& problem) {
    const Body& body = problem.body;
    const ContactConstraints& constraints = problem.constraints;
    if (problem.segment.loop.exists() || constraints.pinned.keeps_path ||
        count_set(constraints.pinned.pelvis, {0, body.frames()}) > 0) {
        return {};
    }
    Flags drifts(body.intervals());
    for (const FootStillness& foot : constraints.stillness) {
        for (const FrameRange stance : foot.stances()) {
            Path path(1, Vec3::Zero());
            for (int i = stance.start; i < stance.end; ++i) {
                path.emplace_back(path.back() + constraints.slip[i] * body.dt);
            }
            if (stance.size() * body.dt > drifting_stance && extent_of(path, {0, count(path)}) > least_drift) {
                fill(drifts, stance, true);
            }
        }
    }
    const Signal shares = blurred(Signal(drifts.begin(), drifts.end()), drift_blend / body.dt);
    return tabulate<Vec3>(count_set(drifts, {0, body.intervals()}) > 0 ? body.intervals() : 0,
                          [&](int i) -> Vec3 { return shares[i] * constraints.slip[i]; });
}

/// Per frame, the move of the whole body that takes up `share` of `slip` and of the root's shake. Empty for none.
std::vector<GroundTransform> whole_moves(const Problem& problem, Path slip, bool steadies, double share) {
    const SegmentAnalysis& segment = problem.segment;
    std::ranges::for_each(slip, [&](Vec3& velocity) { velocity *= share; });
    std::vector<GroundTransform> moves = Ground{slip}.transforms(problem.body.dt, segment.loop.margin);
    if (!segment.root_follows && !moves.empty()) {
        // About its mean place, from which the body moves least.
        const Path shifts = tabulate<Vec3>(count(moves), [&](int i) { return moves[i].shift; });
        const Vec3 mean = sum_over(shifts, {0, count(shifts)}) / count(shifts);
        std::ranges::for_each(moves, [&](GroundTransform& move) { move.shift -= mean; });
    }
    if (steadies && !segment.shake.empty() && !segment.pinned.keeps_path) {
        const Flags& pinned = segment.pinned.pelvis;
        const Signal free = lower_envelope(tabulate<double>(count(pinned), [&](int i) { return 1 - pinned[i]; }), 1);
        moves.resize(segment.shake.size());
        for (int frame = 0; frame < count(moves); ++frame) {
            const Vec3& shake = segment.shake[frame];
            moves[frame].shift -=
                share * free[frame] * (segment.ground.moves() ? segment.transforms[frame].turned(shake) : shake);
        }
    }
    return moves;
}

void let_go(Stillness& stillness, const std::vector<Signal>& holds) {
    for (int leg = 0; leg < count(holds); ++leg) {
        for (const FrameRange run : runs_where(count(holds[leg]), [&](int i) { return holds[leg][i] == 0; })) {
            fill(stillness[leg].toe, run, false);
            fill(stillness[leg].heel, run, false);
        }
    }
}

std::optional<Solution> solve_problem(const Problem& problem, const Concessions& concessions) {
    if (!has_something_to_gain(problem.body, problem.constraints)) {
        return std::nullopt;
    }
    Targets targets =
        problem.options.solver == Solver::direct ? by_least_squares(problem, concessions) : by_the_article(problem);
    std::vector<Harm> harms = harms_of(problem, targets);
    return Solution{
        {problem.segment.frames, problem.segment.body.get(), brought_back(std::move(targets), problem.segment)},
        {},
        std::move(harms)};
}

}  // namespace

std::optional<Solution> solve_segment(const SegmentAnalysis& segment, const TakeOptions& options,
                                      const Concessions& concessions, const Spread& spread) {
    const SharedBody body = over_still_ground(segment);
    const auto untouched =
        concessions.leaves_heights ? std::optional(with_heights_left(segment.floor, *body)) : std::nullopt;
    ContactConstraints constraints = constraints_of(segment, untouched ? *untouched : segment.floor);
    constraints.spares_jerk = concessions.spares_jerk;
    constraints.clearing = concessions.clearing.value_or(segment.damage.dragging);
    let_go(constraints.stillness, concessions.holds);
    const Problem whole{segment, *body, constraints, options, spread};
    // The whole body takes up what it can, and the legs only what is left.
    const bool follows = concessions.follows_drift && options.solver == Solver::direct;
    const Path followed = segment.root_follows ? constraints.slip : follows ? drift_of_stances(whole) : Path();
    std::ranges::transform(constraints.slip, followed, constraints.slip.begin(), std::minus<>());
    const std::vector<GroundTransform> full = whole_moves(whole, followed, follows, 1);
    std::optional<Solution> solution =
        full.empty() ? solve_problem(whole, concessions)
                     : solve_problem({segment, transformed(*body, full), constraints, options, spread}, concessions);

    std::vector<GroundTransform> moves = whole_moves(whole, followed, follows, options.strength);
    for (int frame = 0; frame < count(segment.transforms) && segment.root_follows; ++frame) {
        moves[frame] = moves[frame].after(segment.transforms[frame]);
    }
    moves = moves.empty() ? moves : slice(moves, segment.loop.own());
    const auto shows = [](const GroundTransform& one) {
        return one.shift.norm() > unseen || std::abs(one.sine) > unseen;
    };
    if (!solution && (segment.levelling || !segment.removal.empty() || std::ranges::any_of(moves, shows))) {
        solution = {{segment.frames, segment.body.get(), brought_back(no_change(*body), segment)}};
    }
    if (solution) {
        solution->correction.levelling = segment.levelling;
        solution->correction.transforms = segment.removal;
        solution->correction.stills_root = !segment.removal.empty();
    }
    if (solution && segment.root_follows) {
        solution->correction.transforms = std::move(moves);
    } else if (solution) {
        solution->drift = tabulate<Vec3>(count(moves), [&](int i) {
            return segment.ground.moves() ? segment.transforms[segment.loop.margin + i].inverse().turned(moves[i].shift)
                   : segment.levelling    ? Vec3(segment.levelling->turn.conjugate() * moves[i].shift)
                                          : moves[i].shift;
        });
    }
    return solution;
}

}  // namespace footplant
