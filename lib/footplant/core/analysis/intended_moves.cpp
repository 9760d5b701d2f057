#include "footplant/core/analysis/label_filters.h"

#include <cmath>

namespace footplant {
namespace {

/// A move lasts while its speed, smoothed over `move_smoothing`, is above this.
constexpr double creeping_speed = 0.06;
constexpr double move_smoothing = 0.03;
/// A planted foot that gets further than this from where the other feet say it should be is moved on purpose.
constexpr double longest_error = 0.17;
// A foot that rises by the first beside a planted one has left the floor, from the second height on.
constexpr double telling_lift = 0.07;
constexpr double lifted_height = 0.03;

// A skid is a time in which a foot lies on the floor, too fast to be planted, and no other foot holds the body.
constexpr double lying_on_floor = 0.35;
constexpr double shortest_skid = 0.15;

// A foot that keeps turning one way until it has turned by `least_pivot` pivots. Less is a swivel.
constexpr double pivot_rate = radians(10);
constexpr double least_pivot = radians(18);
/// A foot pivots on its toe unless that goes this many times as far as its heel.
constexpr double pivot_ratio = 3;
// Likewise a foot rolls if its heel keeps rising over its toe, or sinking, by `least_roll`.
constexpr double roll_rate = 0.012;
constexpr double least_roll = 0.022;
// How far from flat a rolling foot may be before its heel, or its toe, is off the floor.
constexpr double heel_off = 0.015;
constexpr double toe_off = 0.055;

/// The runs in which `rate` keeps one sign and stays past `least`.
std::vector<FrameRange> steady_runs(const Signal& rate, double least) {
    std::vector<FrameRange> runs;
    for (const double sign : {1.0, -1.0}) {
        const auto found = runs_of(tabulate<std::uint8_t>(count(rate), [&](int i) { return sign * rate[i] > least; }));
        runs.insert(runs.end(), found.begin(), found.end());
    }
    return runs;
}

Vec3 travel_over(const Path& velocity, FrameRange intervals, double dt) {
    Vec3 travel = Vec3::Zero();
    for (int interval = intervals.start; interval < intervals.end; ++interval) {
        travel += velocity[interval] * dt;
    }
    return travel;
}

/// Per interval, the velocity of a planted toe that the ground does not explain. The stillest planted toe beside it is
/// the best witness of the ground; without one, the slip is.
Path own_velocity(const Stillness& stillness, int leg, const ContactFeatures& features, const Slip& slip) {
    return tabulate<Vec3>(features.intervals(), [&](int interval) -> Vec3 {
        if (stillness[leg].toe[interval] == 0) {
            return Vec3::Zero();
        }
        const Vec3 expected = slip.share * features.pelvis[interval];
        const Vec3& own = features.feet[leg].toe[interval];
        const Vec3* stillest = nullptr;
        for (int other = 0; other < count(stillness); ++other) {
            const Vec3& velocity = features.feet[other].toe[interval];
            if (other != leg && stillness[other].toe[interval] != 0) {
                const Vec3& best = stillest != nullptr ? *stillest : own;
                stillest = (velocity - expected).squaredNorm() < (best - expected).squaredNorm() ? &velocity : &best;
            }
        }
        return stillest != nullptr ? Vec3(own - *stillest) : horizontal(own - slip.velocity[interval]);
    });
}

void release_drags(FootStillness& foot, const Path& own, const Path& toe, double dt) {
    const Path smooth = blurred(own, move_smoothing / dt);
    const Flags moving = tabulate<std::uint8_t>(
        count(own), [&](int interval) { return smooth[interval].squaredNorm() > square(creeping_speed); });
    for (const FrameRange move : runs_of(moving)) {
        const Vec3 travel = travel_over(own, move, dt);
        if (horizontal(travel).norm() > longest_error) {
            foot.release(move);
        } else if (std::abs(travel.y()) > telling_lift) {
            const double floor = std::min(toe[move.start].y(), toe[move.end].y());
            for (int interval = move.start; interval < move.end; ++interval) {
                if (toe[interval].y() > floor + lifted_height) {
                    foot.release({interval, interval + 1});
                }
            }
        }
    }
}

void release_skids(Stillness& stillness, const ContactFeatures& features, const Slip& slip) {
    const Flags unheld = tabulate<std::uint8_t>(features.intervals(), [&](int interval) {
        return std::ranges::none_of(stillness, [&](const auto& foot) { return foot.either(interval); });
    });
    const double stopped = std::max(creeping_speed, 2 * slip.drift);
    for (int leg = 0; leg < count(stillness); ++leg) {
        const FootFeatures& foot = features.feet[leg];
        const auto glides = [&](int interval) {
            return interval >= 0 && interval < features.intervals() && foot.resting[interval] > lying_on_floor &&
                   horizontal(foot.toe[interval] - slip.share * features.pelvis[interval]).squaredNorm() >
                       square(stopped);
        };
        const Flags skidding = tabulate<std::uint8_t>(
            features.intervals(), [&](int interval) { return unheld[interval] != 0 && glides(interval); });
        for (FrameRange skid : runs_of(skidding)) {
            if (skid.size() * features.dt < shortest_skid) {
                continue;
            }
            while (glides(skid.start - 1)) {
                --skid.start;
            }
            while (glides(skid.end)) {
                ++skid.end;
            }
            stillness[leg].release(skid);
        }
    }
}

void release_pivots(FootStillness& foot, const LegPath& leg, const FootFeatures& features, const Slip& slip,
                    double dt) {
    const Signal rate = tabulate<double>(count(foot.toe), [&](int interval) {
        return foot.either(interval) ? yaw_rate(leg.foot(interval), features.heel[interval] - features.toe[interval])
                                     : 0;
    });
    for (const FrameRange turn : steady_runs(blurred(rate, move_smoothing / dt), pivot_rate)) {
        double angle = 0;
        for (int interval = turn.start; interval < turn.end; ++interval) {
            angle += rate[interval] * dt;
        }
        if (std::abs(angle) < least_pivot) {
            continue;
        }
        // The slip follows a slow toe, so a pivot on the heel may show only against still ground.
        const auto travel = [&](const Path& velocity) {
            const Vec3 whole = horizontal(travel_over(velocity, turn, dt));
            return std::min(whole.norm(), (whole - travel_over(slip.velocity, turn, dt)).norm());
        };
        const bool on_heel =
            pivot_ratio * travel(features.heel) < travel(features.toe) && 2 * count_set(foot.heel, turn) > turn.size();
        fill(on_heel ? foot.toe : foot.heel, turn, false);
    }
}

void release_rolls(FootStillness& foot, const LegPath& leg, const FootFeatures& features, double dt) {
    const int intervals = count(foot.toe);
    const Signal rate = tabulate<double>(
        intervals, [&](int interval) { return features.heel[interval].y() - features.toe[interval].y(); });
    for (const FrameRange steady : steady_runs(blurred(rate, move_smoothing / dt), roll_rate)) {
        if (std::abs(leg.foot(steady.end).y() - leg.foot(steady.start).y()) < least_roll) {
            continue;
        }
        // A point is off the floor if it has risen both in the world and against the other.
        const FrameRange roll = widened(steady, sparse_stride(dt), intervals);
        const auto release_raised = [&](Flags& still, const Path& point, const Path& other, double off) {
            const auto above_lowest = [&](auto height_at) {
                Signal heights = tabulate<double>(roll.size(), [&](int i) {
                    return (height_at(roll.start + i) + height_at(roll.start + i + 1)) / 2;
                });
                const double lowest = *std::min_element(heights.begin(), heights.end());
                return tabulate<std::uint8_t>(roll.size(), [&](int i) { return heights[i] > lowest + off; });
            };
            const Flags in_world = above_lowest([&](int frame) { return point[frame].y(); });
            const Flags over_other = above_lowest([&](int frame) { return point[frame].y() - other[frame].y(); });
            for (int i = 0; i < roll.size(); ++i) {
                if (in_world[i] != 0 && over_other[i] != 0) {
                    still[roll.start + i] = 0;
                }
            }
        };
        if (count_set(foot.toe, roll) > 0 && count_set(foot.heel, roll) > 0) {
            release_raised(foot.heel, leg.heel, leg.toe, heel_off);
            release_raised(foot.toe, leg.toe, leg.heel, toe_off);
        }
    }
}

}  // namespace

void release_intended_moves(Stillness& stillness, const Body& body, const ContactFeatures& features, const Slip& slip) {
    release_skids(stillness, features, slip);
    const Stillness slow = stillness;
    for (int leg = 0; leg < count(stillness); ++leg) {
        release_pivots(stillness[leg], body.legs[leg], features.feet[leg], slip, body.dt);
        release_drags(stillness[leg], own_velocity(slow, leg, features, slip), body.legs[leg].toe, body.dt);
        release_rolls(stillness[leg], body.legs[leg], features.feet[leg], body.dt);
    }
}

}  // namespace footplant
