#include "footplant/core/analysis/label_filters.h"

#include <numeric>

namespace footplant {
namespace {

constexpr double longest_glitch = 0.14;
constexpr double glitch_lift = 0.015;
constexpr double glitch_travel = 0.06;

// A footfall is within this height of the lowest that the toe gets in this time either way, and under this share of
// the speed of a body that is on the move.
constexpr double footfall_height = 0.03;
constexpr double footfall_radius = 0.35;
constexpr double footfall_share = 0.5;
constexpr double wildest_overshoot = 1.5;
constexpr double on_the_move = 0.45;
constexpr double near_slowest = 1.3;

constexpr double off_feet_speed = 0.05;
constexpr double off_feet_time = 0.25;
// A foot that slides further than this, this near in time to a fall, is part of the fall.
constexpr double falling_slide = 0.04;
constexpr double falling_time = 1.2;

constexpr double sharp_change = 0.05;
constexpr double sharp_ratio = 10;
constexpr double unsteady_speed = 0.28;
constexpr double swinging_speed = 1;

/// A plant is keyed or cleaned if a third of it is under `exact_speed`. It ends where it passes this.
constexpr double exact_limit = 0.02;
// A slip that stays under this speed is still an error, unless it is as short as a lift-off and at the plant's end.
constexpr double longest_lift_off = 0.3;
constexpr double fastest_inner_slip = 0.2;
// Among exact plants, another is a brush of the floor unless it is this long, and this clearly at rest.
constexpr double clearly_resting = 0.7;
constexpr double shortest_inexact = 0.2;

/// Trims `run` to its exact part if it has one. `speed` gives that of an interval.
template <typename Speed, typename Release>
bool trim_to_exact(FrameRange run, double dt, Speed speed, Release release) {
    const Signal speeds = tabulate<double>(run.size(), [&](int i) { return speed(run.start + i); });
    if (3 * std::ranges::count_if(speeds, [](double one) { return one < exact_speed; }) < run.size()) {
        return false;
    }
    for (const FrameRange part :
         runs_of(tabulate<std::uint8_t>(run.size(), [&](int i) { return speeds[i] > exact_limit; }))) {
        const double fastest = *std::max_element(speeds.begin() + part.start, speeds.begin() + part.end);
        if (((part.start == 0 || part.end == run.size()) && part.size() * dt < longest_lift_off) ||
            fastest > fastest_inner_slip) {
            release(FrameRange{run.start + part.start, run.start + part.end});
        }
    }
    return true;
}

}  // namespace

void bridge_glitches(Flags& still, const Path& point, const Slip& slip, double dt) {
    const std::vector<FrameRange> runs = runs_of(still);
    for (int i = 1; i < count(runs); ++i) {
        const FrameRange gap{runs[i - 1].end, runs[i].start};
        if (gap.size() * dt > longest_glitch) {
            continue;
        }
        Vec3 travel = point[gap.end] - point[gap.start];
        double lift = 0;
        for (int interval = gap.start; interval < gap.end; ++interval) {
            travel -= slip.velocity[interval] * dt;
            lift = std::max(lift, point[interval].y() - std::max(point[gap.start].y(), point[gap.end].y()));
        }
        fill(still, gap, lift < glitch_lift && travel.norm() < glitch_travel);
    }
}

void add_footfalls(Flags& still, const Path& toe, const Path& velocity, const ContactFeatures& features,
                   const Slip& slip, bool cycle) {
    const Signal heights = tabulate<double>(
        features.intervals(), [&](int interval) { return (toe[interval].y() + toe[interval + 1].y()) / 2; });
    const Signal lowest = running_minimum(heights, frames_in(footfall_radius, features.dt));
    const auto squared_speed = [&](int interval) {
        return horizontal(velocity[interval] - slip.velocity[interval]).squaredNorm();
    };
    // `overshoot` is how much faster than the ground a foot may sweep back, as a share of the ground's speed.
    const auto comes_down = [&](double overshoot) {
        return tabulate<std::uint8_t>(features.intervals(), [&](int interval) {
            const Vec3 body = features.pelvis[interval] - slip.velocity[interval];
            const double share =
                (velocity[interval] - slip.velocity[interval]).dot(body) < 0 ? overshoot : footfall_share;
            return still[interval] != 0 || (heights[interval] < lowest[interval] + footfall_height &&
                                            body.squaredNorm() > square(on_the_move) &&
                                            squared_speed(interval) < square(share) * body.squaredNorm());
        });
    };
    Flags down = comes_down(footfall_share);
    if (cycle && count_set(down, {0, features.intervals()}) == 0) {
        down = comes_down(wildest_overshoot);
    }
    for (const FrameRange run : runs_of(down)) {
        if (cycle) {
            fill(still, run, true);
        } else if (count_set(still, run) == 0) {
            const Signal speeds = tabulate<double>(run.size(), [&](int i) { return squared_speed(run.start + i); });
            const int slowest = static_cast<int>(std::min_element(speeds.begin(), speeds.end()) - speeds.begin());
            for (const int direction : {-1, 1}) {
                for (int i = slowest; i >= 0 && i < run.size() && speeds[i] <= square(near_slowest) * speeds[slowest];
                     i += direction) {
                    still[run.start + i] = 1;
                }
            }
        }
    }
}

void doubt_off_feet(Flags& still, const Path& point, const Path& velocity, const Flags& off_feet, double dt) {
    Flags doubted = off_feet;
    for (const FrameRange down : runs_of(off_feet)) {
        const FrameRange before{std::max(down.start - frames_in(falling_time, dt), 0), down.start};
        for (const FrameRange run : runs_of(slice(still, before))) {
            const FrameRange intervals{before.start + run.start, before.start + run.end};
            if (extent_of(point, {intervals.start, intervals.end + 1}) > falling_slide) {
                fill(doubted, intervals, true);
            }
        }
    }
    const Flags slow = tabulate<std::uint8_t>(count(still), [&](int interval) {
        return doubted[interval] != 0 && still[interval] != 0 &&
               velocity[interval].squaredNorm() < square(off_feet_speed);
    });
    for (const FrameRange run : runs_of(doubted)) {
        fill(still, run, false);
    }
    for (const FrameRange run : runs_of(slow)) {
        fill(still, run, run.size() * dt >= off_feet_time);
    }
}

void sharpen_ends(Flags& still, const Path& velocity) {
    for (const FrameRange run : runs_of(still)) {
        for (const auto& [end, inward] : {std::pair{run.start, 1}, {run.end - 1, -1}}) {
            if (run.size() < 3 || end == 0 || end == count(still) - 1) {
                continue;
            }
            const double change = (velocity[end] - velocity[end + inward]).norm();
            if (change > sharp_change &&
                change > sharp_ratio * (velocity[end + inward] - velocity[end + 2 * inward]).norm()) {
                still[end] = 0;
            }
        }
    }
}

void trim_fast_ends(Flags& still, const Path& velocity, const Slip& slip) {
    const auto faster = [&](int interval, double speed) {
        return interval >= 0 && interval < count(still) &&
               (velocity[interval] - slip.velocity[interval]).squaredNorm() > square(speed);
    };
    for (FrameRange run : runs_of(still)) {
        if (run.size() > 1 && faster(run.start, unsteady_speed) && faster(run.start - 1, swinging_speed)) {
            still[run.start++] = 0;
        }
        if (run.size() > 1 && faster(run.end - 1, unsteady_speed) && faster(run.end, swinging_speed)) {
            still[run.end - 1] = 0;
        }
    }
}

void keep_exact(FootStillness& foot, const LegPath& leg, const Signal& resting, double dt) {
    const auto toe_speed = [&](int interval) { return ground_speed(leg.toe, interval, dt); };
    const auto heel_speed = [&](int interval) { return ground_speed(leg.heel, interval, dt); };
    std::vector<FrameRange> inexact;
    int balance = 0;
    for (const FrameRange stance : foot.stances()) {
        const bool exact = trim_to_exact(
            stance, dt,
            [&](int interval) { return foot.toe[interval] != 0 ? toe_speed(interval) : heel_speed(interval); },
            [&](FrameRange intervals) { foot.release(intervals); });
        balance += exact ? stance.size() : -stance.size();
        const double rest =
            std::accumulate(resting.begin() + stance.start, resting.begin() + stance.end, 0.0) / stance.size();
        if (!exact && (stance.size() * dt < shortest_inexact || rest < clearly_resting)) {
            inexact.push_back(stance);
        }
    }
    for (int i = 0; i < count(inexact) && balance > 0; ++i) {
        foot.release(inexact[i]);
    }
    for (const FrameRange run : runs_of(foot.toe)) {
        trim_to_exact(run, dt, toe_speed, [&](FrameRange intervals) { fill(foot.toe, intervals, false); });
    }
    for (const FrameRange run : runs_of(foot.heel)) {
        trim_to_exact(run, dt, heel_speed, [&](FrameRange intervals) { fill(foot.heel, intervals, false); });
    }
}

}  // namespace footplant
