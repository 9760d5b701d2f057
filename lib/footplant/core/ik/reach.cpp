#include "footplant/core/ik/reach.h"

#include <cmath>

#include "footplant/core/motion/curve_fit.h"
#include "footplant/core/motion/knee.h"

namespace footplant {
namespace {

constexpr double usable_slack = 0.8;
constexpr double no_floor = 1e3;
constexpr double stiff = 1e6;
/// What 1 rad/s² of added knee acceleration is worth in metres of missed reach.
constexpr double pop_price = 1.5e-5;
/// Metres of reach per radian of knee, where the leg is so straight that there are none.
constexpr double least_leverage = 0.01;
// A knee pops if it accelerates by this factor more than it did there, or than the clip's knees nearly ever do.
constexpr double pop_tolerance = 1.1;
constexpr double unseen_pop = 5;
constexpr double pop_radius = 0.05;
constexpr int most_rounds = 4;
constexpr double stiffening = 12;
/// A heel that is down should stay so, and its reach counts this many times as much.
constexpr double heel_down_weight = 30;
constexpr double unseen_depth = 0.001;
constexpr double clearing_time = 0.01;
/// The heel may rise this far for the toe's sake. More would be tiptoe.
constexpr double furthest_heel_lift = 0.015;

double span_length(const LegPose& pose, const Targets& targets, int leg, int frame) {
    return (pose.heel + targets.legs[leg].heel[frame] - pose.hip - targets.pelvis[frame]).norm();
}

/// The changes nearest to `wanted` in reach that take no knee past its limit of pop.
Signal smooth_changes(const Signal& wanted, const Signal& weights, const Signal& bends, const Signal& limits,
                      double dt) {
    const int frames = count(wanted);
    Signal stiffness(frames, square(pop_price / square(dt)));
    Signal changes;
    for (int round = 0; round < most_rounds; ++round) {
        CurveFit<double> fit(frames);
        for (int frame = 0; frame < frames; ++frame) {
            fit.add_value(frame, wanted[frame], weights[frame]);
            if (frame > 0 && frame + 1 < frames) {
                fit.add_curvature(frame, stiffness[frame]);
            }
        }
        changes = std::move(fit).solve();
        const Signal pops = pops_of(tabulate<double>(frames, [&](int i) { return bends[i] + changes[i]; }), dt);
        Flags popping(frames);
        for (int frame = 0; frame < frames; ++frame) {
            if (pops[frame] > limits[frame]) {
                fill(popping, widened({frame, frame + 1}, frames_in(pop_radius, dt), frames), true);
            }
        }
        if (count_set(popping, {0, frames}) == 0) {
            break;
        }
        for (int frame = 0; frame < frames; ++frame) {
            stiffness[frame] *= popping[frame] != 0 ? stiffening : 1;
        }
    }
    return changes;
}

/// Turns the foot about its toe until the heel is `length` from the hip, or nearly.
Vec3 heel_at_length(const Vec3& hip, const Vec3& heel, const Vec3& toe, double length) {
    // A foot in line with its leg cannot help, and must not try.
    constexpr double damping = 0.02;
    const Vec3 foot = unit_or(heel - toe, Vec3::Zero());
    const Vec3 upward = unit_or(hip - heel, Vec3::Zero());
    const Vec3 way = upward - upward.dot(foot) * foot;
    const Vec3 lift = way * (((hip - heel).norm() - length) / (way.squaredNorm() + damping));
    const Vec3 limited = lift / std::sqrt(1 + lift.squaredNorm() / square(furthest_heel_lift));
    return toe + (heel - toe).norm() * unit_or(heel + limited - toe, foot);
}

void reach_leg_smoothly(Targets& targets, const Body& body, const ContactConstraints& constraints, int leg,
                        const Signal& bends, const Signal& limits, double stiffness) {
    const LegPath& path = body.legs[leg];
    const Flags& held = constraints.pinned.legs[leg];
    const Flags heel_down = planted_frames(constraints.contacts[leg].heel, body.frames());
    LegTargets& foot = targets.legs[leg];
    Signal wanted(body.frames());
    Signal weights(body.frames());
    Signal least(body.frames(), -pi);  // With less of a change, the leg would push its heel into the floor.
    for (int frame = 0; frame < body.frames(); ++frame) {
        const LegPose pose = path.at(frame);
        const Knee knee(pose);
        const double own = (pose.heel - pose.hip).norm();
        const double longest = knee.longest();
        const double span = span_length(pose, targets, leg, frame);
        const double length = slack_reach(span, own, longest - own);
        wanted[frame] = knee.change_for(length);
        // The square of the derivative of length by bend, for bones of equal length.
        const double leverage = std::max(square(longest) - square(length), 0.0) / 4;
        weights[frame] = held[frame] != 0
                             ? stiff
                             : leverage * (heel_down[frame] != 0 ? heel_down_weight : 1) + square(least_leverage);
        if (!constraints.floor.legs.empty()) {
            const double lowest = std::min(pose.heel.y(), constraints.floor.legs[leg].heel[frame]);
            const double room = std::max(pose.heel.y() + foot.heel[frame].y() - lowest, 0.0) + unseen_depth;
            least[frame] = wanted[frame] - (room + span - length) / std::sqrt(leverage + square(least_leverage));
        }
    }
    foot.bend = smooth_changes(wanted, weights, bends, limits, body.dt);
    const Signal shortfall = lower_envelope(
        tabulate<double>(body.frames(), [&](int frame) { return std::min(foot.bend[frame] - least[frame], 0.0); }),
        square(stiffness) * clearing_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        foot.bend[frame] -= shortfall[frame];
        if (held[frame] != 0 && targets.pelvis[frame].isZero(0)) {
            foot.bend[frame] = 0;
            continue;
        }
        const LegPose pose = path.at(frame);
        const double length = Knee(pose).length_at(bends[frame] + foot.bend[frame]);
        foot.heel[frame] = heel_at_length(pose.hip + targets.pelvis[frame], pose.heel + foot.heel[frame],
                                          pose.toe + foot.toe[frame], length) -
                           pose.heel;
    }
}

}  // namespace

double soft_reach(double wanted, double limit, double softness) {
    if (softness <= 0) {
        return std::min(wanted, limit);
    }
    return wanted > limit - softness ? limit - softness * std::exp(-(wanted - limit + softness) / softness) : wanted;
}

double slack_reach(double wanted, double own, double slack) {
    const double room = usable_slack * slack;
    if (wanted <= own || room <= 0) {
        return std::min(wanted, own);
    }
    const double share = (wanted - own) / room;
    return own + room * share / std::sqrt(std::sqrt(1 + square(square(share))));
}

void reach_softly(Targets& targets, const Body& body, const ContactConstraints& constraints,
                  const LegChainOptions& options) {
    const bool clamps = options.clamp_height && !constraints.floor.leaves_heights;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        LegTargets& foot = targets.legs[leg];
        foot.bend.assign(body.frames(), 0);
        foot.tip_room.assign(body.frames(), no_floor);
        for (int frame = 0; frame < body.frames(); ++frame) {
            if (constraints.pinned.legs[leg][frame] != 0) {
                continue;
            }
            const LegPose pose = body.legs[leg].at(frame);
            if (clamps) {
                const LegFloor& floor = constraints.floor.legs[leg];
                foot.toe[frame].y() = std::max(foot.toe[frame].y(), floor.toe[frame] - pose.toe.y());
                foot.heel[frame].y() = std::max(foot.heel[frame].y(), floor.heel[frame] - pose.heel.y());
                foot.tip_room[frame] = pose.tip.y() - floor.tip[frame];
            }
            const double limit = (pose.heel - pose.hip).norm();
            foot.bend[frame] =
                Knee(pose).change_for(soft_reach(span_length(pose, targets, leg, frame), limit, options.softness));
        }
    }
}

void reach_smoothly(Targets& targets, const Body& body, const ContactConstraints& constraints, double stiffness,
                    const Spread& spread) {
    const auto bends = tabulate<Signal>(count(body.legs), spread, [&](int leg) { return bends_of(body.legs[leg]); });
    std::vector<Signal> pops;
    Signal all;
    for (const Signal& of_leg : bends) {
        pops.push_back(pops_of(of_leg, body.dt));
        all.insert(all.end(), pops.back().begin(), pops.back().end());
    }
    const double usual_peak = std::max(quantile(std::move(all), 0.99), unseen_pop);
    spread_over(count(body.legs), spread, [&](int leg) {
        for (double& pop : pops[leg]) {
            pop = pop_tolerance * std::max(pop, usual_peak / stiffness);
        }
        reach_leg_smoothly(targets, body, constraints, leg, bends[leg], pops[leg], stiffness);
        targets.legs[leg].tip_room = tabulate<double>(body.frames(), [&](int frame) {
            return constraints.floor.legs.empty()
                       ? no_floor
                       : std::max(body.legs[leg].tip[frame].y() - constraints.floor.legs[leg].tip[frame], 0.0);
        });
    });
}

LegGoal goal_at(const LegPose& pose, const Targets& targets, int leg, int frame) {
    const LegTargets& foot = targets.legs[leg];
    return {pose.hip + targets.pelvis[frame], pose.heel + foot.heel[frame], pose.toe + foot.toe[frame],
            foot.bend[frame], pose.tip.y() - foot.tip_room[frame]};
}

}  // namespace footplant
