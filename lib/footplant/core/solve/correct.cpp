#include "footplant/core/solve/correct.h"

#include <cmath>
#include <limits>

#include "footplant/core/analysis/threshold.h"
#include "footplant/core/ik/reach.h"
#include "footplant/core/solve/solvers.h"
#include "footplant/core/verify/harm.h"

namespace footplant {
namespace {

constexpr int most_retries = 5;
/// A plant that is this near in time to some harm shares the blame for it.
constexpr double blame_time = 0.15;
constexpr double loosening_time = 0.7;
/// A hold is loosened by a little more than the harm asks, and by more at each retry.
constexpr double loosening = 0.93;
/// Harm grows faster than the hold does, so one retry takes no more than this.
constexpr double greatest_loosening = 0.65;
/// A cycle is keyed by hand and seen again and again, so its joints are moved by less than this.
constexpr double furthest_cycle_move = 0.098;
/// Plants that stray, and bodies that float, by less than this leave nothing to gain.
constexpr double unseen = 0.001;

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

/// Loosens the hold on the steps that `harms` are in or near: alike in every cycle of a loop.
void loosen(std::vector<Signal>& holds, const std::vector<Harm>& harms, const ContactConstraints& constraints,
            const Loop& loop, double dt, int retry) {
    for (int leg = 0; leg < count(holds); ++leg) {
        Signal blame(loop.frames);
        for (const Harm& harm : harms) {
            const FrameRange near = widened(harm.frames, frames_in(blame_time, dt), loop.unrolled_frames());
            // The legs pull on one pelvis, so a harm that outlasts its own leg's loosening is the others' too.
            for (int frame = near.start; frame < near.end && (harm.leg == leg || retry > 1); ++frame) {
                blame[loop.source(frame)] = std::max(blame[loop.source(frame)], harm.severity);
            }
        }
        for (const Plant& step : constraints.steps[leg]) {
            // The harm of a long stance is local, and the rest of it can still be held.
            const Signal calm = running_minimum(
                tabulate<double>(step.size(), [&](int i) { return -blame[loop.source(step.start + i)]; }),
                frames_in(loosening_time, dt));
            for (int i = 0; i + 1 < step.size(); ++i) {
                const double share = calm[i] < 0 ? std::max(loosening / -calm[i], greatest_loosening) : 1;
                holds[leg][step.start + i] *= std::pow(share, 1 + retry / 2.0);
            }
        }
    }
}

Warning warning_for(const Harm& harm, const std::string& foot, bool loosened) {
    const std::string outcome = loosened ? ", so it slides a little" : "; --solver direct avoids this";
    switch (harm.kind) {
        case Harm::Kind::out_of_reach:
            return {"out_of_reach", "the " + foot + " leg cannot reach its plant without a crouch" + outcome};
        case Harm::Kind::too_far:
            return {"stylised_cycle",
                    "keeping the " + foot + " foot to the ground moves a joint by over 10 cm" + outcome};
        case Harm::Kind::pose_change:
            break;
    }
    return {"pose_limit", "holding the " + foot + " foot changes the pose too much" + outcome};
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
        harm.frames = overlap(harm.frames, segment.loop.own());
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

Targets by_least_squares(const Problem& problem, const std::vector<Signal>& holds) {
    Targets targets = direct_targets(problem.body, problem.constraints, holds);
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

std::optional<Correction> solved(const Problem& problem, const Character& character, std::vector<Warning>& warnings) {
    const auto& [segment, body, constraints, options] = problem;
    if (!has_something_to_gain(body, constraints)) {
        return std::nullopt;
    }
    const bool is_direct = options.solver == Solver::direct;
    std::vector<Signal> holds(body.legs.size(), Signal(body.intervals(), 1));
    Targets targets = is_direct ? by_least_squares(problem, holds) : by_the_article(problem);
    std::vector<Harm> harms = harms_of(problem, targets);
    for (const Harm& harm : harms) {
        Warning& warning = warnings.emplace_back(warning_for(harm, character.legs[harm.leg].name, is_direct));
        warning.start = segment.frames.start + harm.frames.start - segment.loop.margin;
        warning.end = warning.start + harm.frames.size();
        warning.foot = character.legs[harm.leg].name;
    }
    for (int retry = 0; is_direct && retry < most_retries && !harms.empty(); ++retry) {
        loosen(holds, harms, constraints, segment.loop, body.dt, retry);
        targets = by_least_squares(problem, holds);
        harms = harms_of(problem, targets);
    }
    return Correction{segment.frames, brought_back(std::move(targets), segment)};
}

/// The root takes up the slip, or the travel of a moving ground, and the legs only what is left.
std::optional<Correction> following(const Problem& problem, const Character& character,
                                    std::vector<Warning>& warnings) {
    const SegmentAnalysis& segment = problem.segment;
    Ground slip{segment.slip.velocity};
    const Body body = transformed(problem.body, slip.transforms(problem.body.dt, segment.loop.margin));
    ContactConstraints constraints = problem.constraints;
    constraints.slip = slip_of_plants(body, constraints.stillness).velocity;
    for (Vec3& velocity : slip.velocity) {
        velocity *= problem.options.strength;
    }
    std::vector<GroundTransform> transforms = slip.transforms(body.dt, segment.loop.margin);
    for (int frame = 0; frame < count(segment.transforms); ++frame) {
        transforms[frame] = transforms[frame].after(segment.transforms[frame]);
    }
    transforms = slice(transforms, segment.loop.own());
    std::optional<Correction> correction = solved({segment, body, constraints, problem.options}, character, warnings);
    const auto moves = [](const GroundTransform& transform) {
        return transform.shift.norm() > unseen || std::abs(transform.sine) > unseen;
    };
    if (!correction && std::ranges::any_of(transforms, moves)) {
        Targets targets = no_change(body);
        reach_smoothly(targets, body, constraints);
        correction = {segment.frames, brought_back(std::move(targets), segment)};
    }
    if (correction) {
        correction->transforms = std::move(transforms);
    }
    return correction;
}

}  // namespace

std::optional<Correction> correct(const SegmentAnalysis& segment, const SharedBody& take, const Character& character,
                                  const TakeOptions& options, std::vector<Warning>& warnings) {
    if (options.strength <= 0 || !has_any(segment.contacts)) {
        return std::nullopt;
    }
    const SharedBody body = over_still_ground(take, segment);
    const ContactConstraints constraints = constraints_of(segment, *take);
    const bool follows = options.root == RootMode::follow && !segment.ends_pinned;
    return (follows ? following : solved)({segment, *body, constraints, options}, character, warnings);
}

}  // namespace footplant
