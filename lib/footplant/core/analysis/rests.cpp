#include "footplant/core/analysis/rests.h"

namespace footplant {
namespace {

/// m/s over the ground. A knee or a wrist is well over the floor, and moves as its limb rolls.
constexpr double rolling_speed = 0.24;
constexpr double braced_speed = 0.12;   ///< m/s: the same for a part that only its stillness shows to rest.
constexpr double shortest_rest = 0.13;  ///< s
constexpr double shortest_brace = 0.4;  ///< s, while the feet could bear the body alone.
// The shoulder of a braced hand moves so many metres, and so many times as fast as the hand.
constexpr double least_sway = 0.05;
constexpr double least_sway_ratio = 3;

/// Per interval, over a ground that may have no slip.
Path velocity_over(const Ground& ground, const Path& point, double dt) {
    return tabulate<Vec3>(count(point) - 1, [&](int i) -> Vec3 {
        return (point[i + 1] - point[i]) / dt - ground.at(i, point[i]) -
               (ground.slip.empty() ? Vec3::Zero() : ground.slip[i]);
    });
}

/// The runs of intervals in which `may_rest` and a point is slower than `limit`, but for twitches.
template <typename Predicate>
std::vector<FrameRange> slow_runs(const Signal& speeds, double limit, double dt, Predicate may_rest) {
    std::vector<FrameRange> runs;
    for (const FrameRange run : runs_where(count(speeds), [&](int i) { return speeds[i] < limit && may_rest(i); })) {
        const FrameRange gap{runs.empty() ? 0 : runs.back().end, run.start};
        if (!runs.empty() && gap.size() * dt < glitch_time && mean_over(speeds, gap) < 1.5 * limit) {
            runs.back().end = run.end;
        } else {
            runs.push_back(run);
        }
    }
    std::erase_if(runs, [&](FrameRange run) { return run.size() * dt < shortest_rest && run.size() < count(speeds); });
    return runs;
}

/// Per interval.
template <typename Predicate>
Flags slow_intervals(const Path& point, const Ground& ground, double limit, double dt, Predicate may_rest) {
    Flags slow(count(point) - 1);
    const Signal speeds = net_speeds(velocity_over(ground, point, dt), frames_in(glitch_time, dt));
    std::ranges::for_each(slow_runs(speeds, limit, dt, may_rest), [&](FrameRange run) { fill(slow, run, true); });
    return slow;
}

}  // namespace

Flags braced_hand(const Body& body, int arm, const Ground& ground, const Flags& stands) {
    const ArmPath& path = body.arms[arm];
    const Path hand = velocity_over(ground, path.wrist, body.dt);
    const Signal speeds = tabulate<double>(count(hand), [&](int i) { return hand[i].norm(); });
    Flags braced(hand.size());
    for (const FrameRange run : slow_runs(speeds, braced_speed, body.dt, [](int /*interval*/) { return true; })) {
        const bool bears = !stands.empty() && count_set(stands, run) == 0;
        if (run.size() * body.dt < shortest_brace && !bears) {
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
        fill(braced, run,
             sway > square(least_sway_ratio) * own && reach.diagonal().norm() > least_sway && 2 * on_body < core.size());
    }
    return braced;
}

Flags rests_on_floor(const Path& point, const Clearance& clearance, const Ground& ground, const Flags& aloft,
                     double dt) {
    const auto is_down = [&](int i) { return clearance.is_low(i) && clearance.is_low(i + 1) && aloft[i] == 0; };
    return clearance.share.empty() ? Flags(count(point) - 1) : slow_intervals(point, ground, rolling_speed, dt, is_down);
}

Rests find_rests(const Body& body, const Posture& posture, const Ground& ground, const Flags& aloft,
                 const Contacts& feet) {
    Flags stands(body.frames());
    for (const FootContacts& foot : feet) {
        std::ranges::transform(stands, planted_frames(foot, body.frames()), stands.begin(), std::ranges::max);
    }
    Ground firm = ground;
    firm.slip.clear();
    const std::vector<BodyPart> parts = body.parts();
    return tabulate<Plants>(count(parts), [&](int index) {
        const BodyPart part = parts[index];
        const Path& point = body.path(part);
        Flags still = rests_on_floor(point, posture.parts[index], ground, aloft, body.dt);
        const auto add = [&](const Flags& more) { std::ranges::transform(still, more, still.begin(), std::ranges::max); };
        if (part.kind == Part::hand) {
            for (const FrameRange run : runs_of(still)) {
                const int middle = (run.start + run.end) / 2;
                fill(still, run, !is_on_body(body, point[middle], middle, true));
            }
            // The feet may slide with the whole body, or under a body that does not.
            add(braced_hand(body, part.limb, ground, stands));
            add(braced_hand(body, part.limb, firm, stands));
        } else if (part.kind == Part::seat && std::ranges::max(posture.sits) != 0) {
            add(slow_intervals(point, ground, braced_speed, body.dt, [&](int i) { return posture.sits[i] != 0; }));
        }
        return plants_of(still, tabulate<double>(count(still), [&](int i) {
                             return still[i] != 0 ? square(ground_speed(point, i, body.dt) / rolling_speed) - 1 : 0;
                         }));
    });
}

bool crawls(const Body& body, const Posture& posture) {
    constexpr double least_share = 0.05;  // Of the time.
    const int stride = frames_in(shortest_rest, body.dt);
    int samples = 0;
    for (int i = 0; i + stride < body.frames(); i += stride) {
        const auto velocity = [&](const Path& path) -> Vec3 { return (path[i + stride] - path[i]) / (stride * body.dt); };
        bool is_borne = false;
        for (int arm = 0; arm < count(body.arms); ++arm) {
            const Vec3 hand = velocity(body.arms[arm].wrist);
            const auto keeps_to_it = [&](const LegPath& leg) {
                return std::min((velocity(leg.knee) - hand).norm(), (velocity(leg.toe) - hand).norm()) <
                       std::min(braced_speed, (velocity(body.pelvis) - hand).norm() - braced_speed);
            };
            is_borne = is_borne || (posture.parts[arm].is_low(i) && std::ranges::any_of(body.legs, keeps_to_it));
        }
        samples += is_borne ? 1 : 0;
    }
    return samples * stride > least_share * body.frames();
}

}  // namespace footplant
