#include "footplant/core/analysis/posture.h"

namespace footplant {
namespace {

constexpr double kneeling_height = 0.11;  ///< m over the lowest point of the feet, under which a knee is on the ground.
constexpr double seated_drop = 0.17;      ///< m that a seated body's thighs fall at most from hip to knee,
constexpr double seated_setback = 0.27;   ///< m that its hips are at least behind its heels.
constexpr double shortest_rest = 0.4;     ///< s. A shorter dip is a landing, a lunge or a step of a dance.
constexpr double resting_hand = 0.1;      ///< m/s

/// The runs in which `holds(frame)` for `shortest` seconds, with margins that bridge the steps of a crawl and cover
/// getting down and up. One that the clip cuts may be shorter.
template <typename Predicate>
Flags lasting(const Body& body, double shortest, Predicate holds) {
    Flags result(body.frames());
    for (const FrameRange run : runs_where(body.frames(), holds)) {
        const bool cut = run.start == 0 || run.end == body.frames();
        if (run.size() * body.dt >= (cut ? shortest / 4 : shortest) || run.size() == body.frames()) {
            fill(result, widened(run, frames_in(shortest_rest / 2, body.dt), body.frames()), true);
        }
    }
    return result;
}

bool is_seated(const Body& body, int frame) {
    Vec3 setback = Vec3::Zero();
    for (const LegPath& leg : body.legs) {
        if (leg.hip[frame].y() - leg.knee[frame].y() > seated_drop) {
            return false;
        }
        setback += horizontal(leg.hip[frame] - leg.heel[frame]) / count(body.legs);
    }
    return body.legs.size() <= 2 && setback.norm() > seated_setback;
}

}  // namespace

Flags resting_hands(const Body& body) {
    Flags resting(body.frames());
    const int radius = sparse_stride(body.dt);
    for (const Path& hand : body.hands) {
        const auto is_slow = [&](int frame) {
            const auto [first, end] = widened({frame, frame + 1}, radius, body.frames());
            return (hand[end - 1] - hand[first]).squaredNorm() < square(resting_hand * (end - 1 - first) * body.dt);
        };
        for (const FrameRange run : runs_where(body.frames(), is_slow)) {
            const double feet = least_of_legs(body, [&](int leg) { return extent_of(body.legs[leg].toe, run); });
            const double others = std::max(extent_of(body.pelvis, run), feet);
            if (run.size() * body.dt >= shortest_rest && others > std::max(near_floor / 2, 3 * extent_of(hand, run))) {
                fill(resting, widened(run, radius, body.frames()), true);
            }
        }
    }
    return resting;
}

OffFeet find_off_feet(const Body& body, bool may_sit) {
    const int frames = body.frames();
    const auto lowest = [&](Path LegPath::*joint, int frame) {
        return least_of_legs(body, [&](int leg) { return (body.legs[leg].*joint)[frame].y(); });
    };
    const Signal floor =
        tabulate<double>(frames, [&](int i) { return std::min(lowest(&LegPath::toe, i), lowest(&LegPath::heel, i)); });
    const Flags lies = lasting(body, shortest_rest, [&](int i) {
        // A spider carries its body low, under its knees.
        const double knee = body.legs.size() > 2 ? lowest(&LegPath::knee, i) : floor[i];
        return std::max(lowest(&LegPath::hip, i), knee) < floor[i] + off_the_floor || (may_sit && is_seated(body, i));
    });
    const Flags kneels =
        lasting(body, stride_time, [&](int i) { return lowest(&LegPath::knee, i) < floor[i] + kneeling_height; });

    OffFeet off{tabulate<std::uint8_t>(frames, [&](int i) { return lies[i] != 0 || kneels[i] != 0; })};
    off.falls = off.body;
    for (const FrameRange down : runs_of(off.body)) {
        fill(off.falls, {down.start - frames_in(stride_time, body.dt), down.start}, true);
    }
    for (const LegPath& leg : body.legs) {
        off.legs.push_back(tabulate<std::uint8_t>(frames, [&](int i) {
            return lies[i] != 0 || (kneels[i] != 0 && leg.knee[i].y() < floor[i] + kneeling_height + off_the_floor);
        }));
    }
    return off;
}

}  // namespace footplant
