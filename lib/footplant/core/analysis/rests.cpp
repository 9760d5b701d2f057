#include "footplant/core/analysis/rests.h"

namespace footplant {
namespace {

/// m/s over the ground. A knee or a wrist is some way over the floor, and moves as its limb rolls.
constexpr double rolling_speed = 0.12;
/// The share to which the velocity of a ground that moves, or seems to, is known.
constexpr double ground_doubt = 0.125;
// A limb that was tracked or generated wobbles. What comes back within so many seconds may be so many times as fast.
constexpr double wobble_time = 0.2;
constexpr double wobble_factor = 3;
/// The net speed over that time counts so many times, since it also hides the start of a true move.
constexpr double roll_factor = 1.25;
constexpr double shortest_rest = 0.15;  ///< s
constexpr double shortest_move = 0.11;  ///< s from one rest to the next.
constexpr double shortest_brace = 0.4;  ///< s, while the feet could bear the body alone.
constexpr double hanging_arm = 0.75;    ///< The cosine of its lean.
// The shoulder of a braced hand moves by the first, in metres. It outruns the hand by the second factor, plus the third
// over that distance: a small sway must be steadied the more surely. An animator keys a resting hand all but exactly.
constexpr double least_sway = 0.05;
constexpr double least_ratio = 1.5;
constexpr double grip_play = 0.175;
constexpr double keyed_ratio = 12;

/// Per interval, over a ground that may have no slip.
Path velocity_over(const Ground& ground, const Path& point, double dt) {
    return tabulate<Vec3>(count(point) - 1, [&](int i) -> Vec3 {
        return (point[i + 1] - point[i]) / dt - ground.at(i, point[i]) -
               (ground.slip.empty() ? Vec3::Zero() : ground.slip[i]);
    });
}

/// The runs of intervals in which `may_rest` and `speeds` are those of a point at rest, but for twitches.
template <typename Predicate>
std::vector<FrameRange> slow_runs(const Signal& speeds, double dt, Predicate may_rest) {
    std::vector<FrameRange> runs;
    for (const FrameRange run :
         runs_where(count(speeds), [&](int i) { return speeds[i] < rolling_speed && may_rest(i); })) {
        const FrameRange gap{runs.empty() ? 0 : runs.back().end, run.start};
        if (!runs.empty() && gap.size() * dt < shortest_move && mean_over(speeds, gap) < 2 * rolling_speed) {
            runs.back().end = run.end;
        } else {
            runs.push_back(run);
        }
    }
    std::erase_if(runs, [&](FrameRange run) { return run.size() * dt < shortest_rest && run.size() < count(speeds); });
    return runs;
}

/// Per interval, whether a point that `may_rest` keeps to the ground.
template <typename Predicate>
Flags slow_intervals(const Path& point, const Ground& ground, double dt, Predicate may_rest) {
    const Path velocity = velocity_over(ground, point, dt);
    const Signal quick = net_speeds(velocity, frames_in(glitch_time, dt));
    const Signal net = net_speeds(velocity, frames_in(wobble_time, dt));
    const Signal speeds = tabulate<double>(count(velocity), [&](int i) {
        return std::clamp(roll_factor * net[i], quick[i] / wobble_factor, quick[i]) -
               ground_doubt * (ground.at(i, point[i]) + ground.slip[i]).norm();
    });
    Flags slow(speeds.size());
    std::ranges::for_each(slow_runs(speeds, dt, may_rest), [&](FrameRange run) { fill(slow, run, true); });
    return slow;
}

/// Per interval, given when it is `still` on the floor.
Flags rests_of_hand(Flags still, const Body& body, int arm, const Ground& ground, const Flags& held,
                    const HandContext& context) {
    const Path& wrist = body.arms[arm].wrist;
    for (const FrameRange run : runs_of(still)) {
        const int middle = (run.start + run.end) / 2;
        fill(still, run, !is_on_body(body, wrist[middle], middle, true));
    }
    // The feet may slide with the whole body, or under a body that does not.
    add_to(still, braced_hand(body, arm, ground, context));
    add_to(still, braced_hand(body, arm, {ground.velocity, ground.turning, ground.centre}, context));
    // The arms are seen at a low rate, which blurs the ends of an exact rest.
    if (Flags exact = still; keep_exact_rests(exact, wrist, ground, held, body.dt)) {
        const int blur = frames_in(glitch_time, body.dt);
        for (int i = 0; i < count(still); ++i) {
            still[i] = count_set(exact, {i - blur, i + blur + 1}) > 0 ? still[i] : 0;
        }
    }
    return still;
}

}  // namespace

Flags braced_hand(const Body& body, int arm, const Ground& ground, const HandContext& context) {
    const ArmPath& path = body.arms[arm];
    const Path hand = velocity_over(ground, path.wrist, body.dt);
    const Path shoulder = velocity_over(ground, path.shoulder, body.dt);
    const Signal speeds = tabulate<double>(count(hand), [&](int i) {
        // A wrist turns about its grip, the faster the more its arm does.
        return hand[i].norm() / std::clamp(shoulder[i].norm() / resting_speed, 1.0, 2.0);
    });
    Flags braced(hand.size());
    for (const FrameRange run : slow_runs(speeds, body.dt, [&](int i) { return context.gaps[i] == 0; })) {
        const bool bears = !context.stands.empty() && count_set(context.stands, run) == 0;
        // In a slow walk, an arm that hangs swings back about as fast as the body goes on.
        const int middle = (run.start + run.end) / 2;
        const bool hangs = unit_or(path.shoulder[middle] - path.wrist[middle], Vec3::Zero()).y() > hanging_arm;
        if (run.size() * body.dt < (hangs ? stride_time : shortest_brace) && !bears) {
            continue;
        }
        // Without the time in which it lands and leaves.
        const FrameRange core = widened(run, -std::min(frames_in(smooth_time, body.dt), run.size() / 4), count(hand));
        double own = 0;
        double sway = 0;
        int on_body = 0;
        Eigen::AlignedBox3d reach;
        for (int i = core.start; i < core.end; ++i) {
            const Vec3 way = path.shoulder[i] - path.wrist[i];
            own += hand[i].squaredNorm();
            sway += ((path.shoulder[i + 1] - path.wrist[i + 1] - way) / body.dt).squaredNorm();
            on_body += is_on_body(body, path.wrist[i], i, false) ? 1 : 0;
            reach.extend(way);
        }
        const double swayed = reach.diagonal().norm();
        const double least = std::max(least_ratio + grip_play / (swayed + 1e-9), context.is_keyed ? keyed_ratio : 0);
        fill(braced, run, swayed > least_sway && sway > square(least) * own && 2 * on_body < core.size());
    }
    return braced;
}

Flags rests_on_floor(const Path& point, const Clearance& clearance, const Ground& ground, const Flags& aloft,
                     double dt) {
    const auto is_down = [&](int i) { return clearance.is_low(i) && clearance.is_low(i + 1) && aloft[i] == 0; };
    return clearance.share.empty() ? Flags(count(point) - 1) : slow_intervals(point, ground, dt, is_down);
}

bool keep_exact_rests(Flags& rests, const Path& point, const Ground& ground, const Flags& held, double dt) {
    const Flags exact = tabulate<std::uint8_t>(count(rests), [&](int i) {
        const Vec3 passing = ground.at(i, (point[i] + point[i + 1]) / 2);
        return rests[i] != 0 && horizontal((point[i + 1] - point[i]) / dt - passing).norm() < exact_speed;
    });
    // A pose that is held is exact in any clip.
    int lead = 0;
    for (int i = 0; i < count(rests); ++i) {
        lead += rests[i] == 0 || held[i] != 0 ? 0 : exact[i] != 0 ? 1 : -2;
    }
    rests = lead > 0 ? exact : rests;
    return lead > 0;
}

Rests find_rests(const Body& body, const Posture& posture, const Ground& ground, const Flags& held, const Flags& aloft,
                 const HandContext& context) {
    const Flags unseen = tabulate<std::uint8_t>(body.frames(), [&](int i) { return aloft[i] + context.gaps[i] != 0; });
    const std::vector<BodyPart> parts = body.parts();
    return tabulate<Plants>(count(parts), [&](int index) {
        const BodyPart part = parts[index];
        const Path& point = body.path(part);
        Flags still = rests_on_floor(point, posture.parts[index], ground, part.is_of_arm() ? unseen : aloft, body.dt);
        if (part.kind == Part::hand) {
            still = rests_of_hand(std::move(still), body, part.limb, ground, held, context);
        } else if (part.kind == Part::seat && std::ranges::max(posture.sits) != 0) {
            add_to(still, slow_intervals(point, ground, body.dt, [&](int i) { return posture.sits[i] != 0; }));
        }
        if (std::ranges::max(still) == 0) {
            return Plants();
        }
        const Path moves = velocity_over(ground, point, body.dt);
        const auto cost = [&](int i) { return still[i] != 0 ? moves[i].squaredNorm() / square(resting_speed) - 1 : 0; };
        return plants_of(still, tabulate<double>(count(still), cost));
    });
}

bool crawls(const Body& body, const Posture& posture) {
    constexpr double least_share = 0.05;  // Of the time.
    const int stride = frames_in(shortest_rest, body.dt);
    int samples = 0;
    for (int i = 0; i + stride < body.frames(); i += stride) {
        const auto velocity = [&](const Path& path) -> Vec3 {
            return (path[i + stride] - path[i]) / (stride * body.dt);
        };
        bool is_borne = false;
        for (int arm = 0; arm < count(body.arms); ++arm) {
            const Vec3 hand = velocity(body.arms[arm].wrist);
            const auto keeps_to_it = [&](const LegPath& leg) {
                return std::min((velocity(leg.knee) - hand).norm(), (velocity(leg.toe) - hand).norm()) <
                       std::min(rolling_speed, (velocity(body.pelvis) - hand).norm() - rolling_speed);
            };
            is_borne = is_borne || (posture.parts[arm].is_low(i) && std::ranges::any_of(body.legs, keeps_to_it));
        }
        samples += is_borne ? 1 : 0;
    }
    return samples * stride > least_share * body.frames();
}

}  // namespace footplant
