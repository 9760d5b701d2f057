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
constexpr double drifting_stance = 2;
constexpr double least_drift = 0.15;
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
        if (!constraints.floor.legs.empty() && seen(constraints.floor.legs[leg].settle)) {
            return true;
        }
    }
    return seen(constraints.floor.lift);
}

ContactConstraints constraints_of(const SegmentAnalysis& segment, const Body& take) {
    const Loop& loop = segment.loop;
    const Contacts contacts = unrolled(segment.contacts, loop);
    ContactConstraints constraints{
        contacts,           stillness_of(contacts, loop.unrolled_frames()), segment.steps, segment.slip.velocity,
        segment.slip.share, damage_of(segment.slip.velocity, take.dt),      segment.floor, segment.pinned};
    for (int interval = 0; loop.exists() && loop.period < loop.frames && interval + 1 < loop.unrolled_frames();
         ++interval) {
        if (loop.source(interval + 1) == 0) {
            constraints.seams.push_back(interval);
        }
    }
    for (const LegPath& leg : take.legs) {
        constraints.seam_gaps.emplace_back(leg.toe[segment.frames.end - 1] - leg.toe[segment.frames.start] -
                                           loop.travel);
    }
    return constraints;
}

struct Problem {
    const SegmentAnalysis& segment;
    const Body& body;
    const ContactConstraints& constraints;
    const TakeOptions& options;
};

std::vector<Harm> harms_of(const Problem& problem, const Targets& targets) {
    const auto& [segment, body, constraints, options] = problem;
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
    const auto& [segment, body, constraints, options] = problem;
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
    Targets targets = direct_targets(problem.body, problem.constraints, concessions.holds, concessions.path_stiffness);
    scale_and_pin(targets, problem.constraints.pinned, problem.options.strength, problem.body.dt);
    reach_smoothly(targets, problem.body, problem.constraints);
    return targets;
}

/// `targets` in the file's own world and the clip's own frames.
Targets brought_back(Targets targets, const SegmentAnalysis& segment) {
    const auto back = [&](Path& offsets) {
        for (int frame = 0; frame < count(segment.transforms) && segment.ground.turn != 0; ++frame) {
            offsets[frame] = segment.transforms[frame].inverse().turned(offsets[frame]);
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
    const auto& [segment, body, constraints, options] = problem;
    if (segment.loop.exists() || constraints.pinned.keeps_path || options.solver != Solver::direct ||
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

/// Solves for what is left once the whole body has taken up `slip`, which may be empty.
std::optional<Solution> solve_rest(const Problem& problem, const Ground& slip, const Concessions& concessions) {
    const SegmentAnalysis& segment = problem.segment;
    if (slip.moves()) {
        const Body body = transformed(problem.body, slip.transforms(problem.body.dt, segment.loop.margin));
        ContactConstraints constraints = problem.constraints;
        constraints.slip = slip_of_plants(body, constraints.stillness).velocity;
        return solve_rest({segment, body, constraints, problem.options}, {}, concessions);
    }
    if (!has_something_to_gain(problem.body, problem.constraints)) {
        return std::nullopt;
    }
    Targets targets =
        problem.options.solver == Solver::direct ? by_least_squares(problem, concessions) : by_the_article(problem);
    std::vector<Harm> harms = harms_of(problem, targets);
    return Solution{{segment.frames, brought_back(std::move(targets), segment)}, {}, std::move(harms)};
}

}  // namespace

std::optional<Solution> solve_segment(const SegmentAnalysis& segment, const SharedBody& take,
                                      const TakeOptions& options, const Concessions& concessions) {
    const SharedBody body = over_still_ground(take, segment);
    const ContactConstraints constraints = constraints_of(segment, *take);
    const Problem problem{segment, *body, constraints, options};
    Ground slip{segment.root_follows        ? constraints.slip
                : concessions.follows_drift ? drift_of_stances(problem)
                                            : Path()};
    std::optional<Solution> solution = solve_rest(problem, slip, concessions);

    for (Vec3& velocity : slip.velocity) {
        velocity *= options.strength;
    }
    std::vector<GroundTransform> transforms = slip.transforms(body->dt, segment.loop.margin);
    for (int frame = 0; frame < count(segment.transforms) && segment.root_follows; ++frame) {
        transforms[frame] = transforms[frame].after(segment.transforms[frame]);
    }
    transforms = transforms.empty() ? transforms : slice(transforms, segment.loop.own());
    const auto moves = [](const GroundTransform& one) {
        return one.shift.norm() > unseen || std::abs(one.sine) > unseen;
    };
    if (!solution && std::ranges::any_of(transforms, moves)) {
        solution = {{segment.frames, brought_back(no_change(*body), segment)}};
    }
    if (solution && segment.root_follows) {
        solution->correction.transforms = std::move(transforms);
    } else if (solution) {
        solution->drift = tabulate<Vec3>(count(transforms), [&](int frame) { return transforms[frame].shift; });
    }
    return solution;
}

}  // namespace footplant
