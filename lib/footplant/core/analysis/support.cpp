#include "footplant/core/analysis/label_filters.h"

#include <cmath>

namespace footplant {
namespace {

/// A foot bears the body if, for this long or for half its stance, no other rests clearly below it.
constexpr double bearing_time = 0.1;
constexpr double clearly_below = 0.035;
constexpr double looks_resting = 0.3;
/// Feet that differ in height by less than this are on one level.
constexpr double same_level = 0.065;
/// A stance vouches for another that is this near, or that is at the same time.
constexpr double nearby = 0.3;
constexpr int witnesses_searched = 12;
/// A foot that was put down came from at least this much higher, within `approach_time`.
constexpr double least_descent = 0.01;
constexpr double approach_time = 0.3;
// No body floats up or down by this much in this time.
constexpr double risen_height = 0.09;
constexpr double rising_time = 0.5;
/// The median vertical speed of the planted feet, in the world and against the pelvis, above which they dangle.
constexpr double dangling_speed = 0.09;
constexpr double walking_speed = 0.3;

struct Stance {
    int leg = 0;
    FrameRange intervals;
    bool supported = false;

    [[nodiscard]] int middle() const { return (intervals.start + intervals.end) / 2; }
};

/// Per leg and frame, the height of the lowest part of the sole, as a toe's height.
std::vector<Signal> sole_heights(const Stillness& stillness, const Body& body) {
    const Signal clearances = toe_clearances(body);
    std::vector<Signal> soles;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const LegPath& path = body.legs[leg];
        Signal rises;
        for (int interval = 0; interval < body.intervals(); ++interval) {
            if (stillness[leg].toe[interval] != 0) {
                rises.push_back(path.foot(interval).y());
            }
        }
        const double flat = quantile(std::move(rises), 0.2);
        soles.push_back(tabulate<double>(body.frames(), [&](int frame) {
            return std::min(path.toe[frame].y(), path.heel[frame].y() - flat) - clearances[leg];
        }));
    }
    return soles;
}

bool bears_body(const Stance& stance, const Stillness& stillness, const std::vector<Signal>& soles,
                const ContactFeatures& features) {
    int alone = 0;
    for (int interval = stance.intervals.start; interval < stance.intervals.end; ++interval) {
        bool relieved = false;
        for (int other = 0; other < count(soles); ++other) {
            relieved = relieved ||
                       (soles[other][interval] < soles[stance.leg][interval] - clearly_below &&
                        (stillness[other].either(interval) || features.feet[other].resting[interval] > looks_resting));
        }
        alone += relieved ? 0 : 1;
    }
    return alone * features.dt >= bearing_time || 2 * alone >= stance.intervals.size();
}

/// Whether the foot rose into the stance and fell out of it, as at the top of a jump.
bool is_peak(const Stance& stance, const Signal& sole, double dt) {
    const int reach = frames_in(approach_time, dt);
    const auto falls_away = [&](int from, int direction) {
        const int last = std::clamp(from + direction * reach, 0, count(sole) - 1);
        for (int frame = from; frame != last;) {
            frame += direction;
            if (sole[frame] > sole[from] + least_descent) {
                return false;
            }
            if (sole[frame] < sole[from] - same_level) {
                return true;
            }
        }
        return false;
    };
    const bool rose = falls_away(stance.intervals.start, -1);
    const bool fell = falls_away(stance.intervals.end, 1);
    const bool brief = stance.intervals.size() < reach;
    return (rose && fell) || (brief && rose && stance.intervals.end == count(sole) - 1) ||
           (brief && fell && stance.intervals.start == 0);
}

bool vouches_for(const Stance& witness, const Stance& stance, const Body& body, const std::vector<Signal>& soles) {
    const FrameRange shared = overlap(witness.intervals, stance.intervals);
    if (shared.size() > 0) {
        const int frame = (shared.start + shared.end) / 2;
        return soles[stance.leg][frame] < soles[witness.leg][frame] + same_level;
    }
    const Vec3 apart = body.legs[stance.leg].toe[stance.middle()] - body.legs[witness.leg].toe[witness.middle()];
    return horizontal(apart).norm() < nearby &&
           std::abs(soles[stance.leg][stance.middle()] - soles[witness.leg][witness.middle()]) < clearly_below;
}

/// Whether the slow feet of a body that goes nowhere keep moving up and down, as when it falls or treads water.
bool dangles(const Stillness& stillness, const Body& body, const ContactFeatures& features) {
    constexpr double over = 0.05;
    const int radius = frames_in(over, body.dt);
    Signal speeds;
    Signal body_speeds;
    for (int interval = 0; interval < body.intervals(); interval += sparse_stride(features.dt)) {
        const FrameRange around = widened({interval, interval + 1}, radius, body.intervals());
        const auto rise = [&](const Path& path) {
            return (path[around.end].y() - path[around.start].y()) / (around.size() * body.dt);
        };
        body_speeds.push_back(features.pelvis[interval].norm());
        for (int leg = 0; leg < count(body.legs); ++leg) {
            if (stillness[leg].toe[interval] != 0) {
                const double toe = rise(body.legs[leg].toe);
                speeds.push_back(std::min(std::abs(toe), std::abs(toe - rise(body.pelvis))));
            }
        }
    }
    return quantile(std::move(speeds), 0.5) > dangling_speed && quantile(std::move(body_speeds), 0.5) < walking_speed;
}

/// Takes the label off a foot that has slowly risen out of its own plant, as one does in a loosely keyed walk.
void release_risen(FootStillness& foot, const Signal& sole, double dt) {
    for (const FrameRange stance : foot.stances()) {
        const Signal lowest = running_minimum(slice(sole, stance), frames_in(rising_time, dt));
        for (int interval = stance.start; interval < stance.end; ++interval) {
            if (sole[interval] > lowest[interval - stance.start] + risen_height) {
                foot.release({interval, interval + 1});
            }
        }
    }
}

}  // namespace

void release_unsupported(Stillness& stillness, const Body& body, const ContactFeatures& features) {
    const std::vector<Signal> soles = sole_heights(stillness, body);
    const bool afloat = dangles(stillness, body, features);
    std::vector<Stance> stances;
    for (int leg = 0; leg < count(stillness); ++leg) {
        release_risen(stillness[leg], soles[leg], body.dt);
        for (const FrameRange intervals : stillness[leg].stances()) {
            const Stance stance{leg, intervals};
            if (afloat || is_peak(stance, soles[leg], body.dt)) {
                stillness[leg].release(intervals);
            } else {
                stances.push_back(stance);
            }
        }
    }
    std::ranges::stable_sort(stances,
                             [](const Stance& a, const Stance& b) { return a.intervals.start < b.intervals.start; });
    for (Stance& stance : stances) {
        stance.supported = bears_body(stance, stillness, soles, features);
    }
    std::vector<int> latest(stillness.size(), -1);  // A long stance may have begun many stances ago.
    for (int i = 0; i < count(stances); ++i) {
        const auto vouches = [&](int other) {
            return other >= 0 && stances[other].supported && vouches_for(stances[other], stances[i], body, soles);
        };
        bool stands = stances[i].supported || std::ranges::any_of(latest, vouches);
        const FrameRange others = widened({i, i + 1}, witnesses_searched, count(stances));
        for (int other = others.start; other < others.end && !stands; ++other) {
            stands = vouches(other);
        }
        if (!stands) {
            stillness[stances[i].leg].release(stances[i].intervals);
        }
        latest[stances[i].leg] = i;
    }
}

}  // namespace footplant
