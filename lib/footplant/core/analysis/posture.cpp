#include "footplant/core/analysis/posture.h"

#include <limits>

namespace footplant {
namespace {

constexpr PostureOptions posture;

double lowest_foot(const Body& body, int frame) {
    double lowest = std::numeric_limits<double>::max();
    for (const LegPath& leg : body.legs) {
        lowest = std::min({lowest, leg.toe[frame].y(), leg.heel[frame].y()});
    }
    return lowest;
}

/// The runs of `flags` that last `shortest` seconds, with their margins. One that the clip cuts may be shorter.
Flags lasting(const Flags& flags, double shortest, double dt) {
    const int frames = count(flags);
    Flags result(frames);
    for (const FrameRange run : runs_of(flags)) {
        const bool cut = run.start == 0 || run.end == frames;
        if (run.size() * dt >= (cut ? shortest / 4 : shortest) || run.size() == frames) {
            fill(result, widened(run, frames_in(posture.margin, dt), frames), true);
        }
    }
    return result;
}

bool is_seated(const Body& body, int frame) {
    Vec3 setback = Vec3::Zero();
    for (const LegPath& leg : body.legs) {
        if (leg.hip[frame].y() - leg.knee[frame].y() > posture.seated_thigh_drop) {
            return false;
        }
        setback += horizontal(leg.hip[frame] - leg.heel[frame]) / count(body.legs);
    }
    return body.legs.size() <= 2 && setback.norm() > posture.seated_setback;
}

bool rests_through(const Body& body, const Path& hand, FrameRange frames) {
    double stillest_foot = std::numeric_limits<double>::max();
    for (const LegPath& leg : body.legs) {
        stillest_foot = std::min(stillest_foot, extent_of(leg.toe, frames));
    }
    const double others = std::max(extent_of(body.pelvis, frames), stillest_foot);
    return others > posture.least_telling_move && extent_of(hand, frames) < posture.resting_hand_share * others;
}

}  // namespace

OffFeet find_off_feet(const Body& body) {
    const int frames = body.frames();
    const Signal floor = tabulate<double>(frames, [&](int frame) { return lowest_foot(body, frame); });
    const auto any_below = [&](Path LegPath::*joint, double height, int frame) {
        return std::ranges::any_of(body.legs,
                                   [&](const LegPath& leg) { return (leg.*joint)[frame].y() < floor[frame] + height; });
    };
    const Flags low = tabulate<std::uint8_t>(frames, [&](int frame) {
        return any_below(&LegPath::hip, posture.lying_height, frame) || is_seated(body, frame);
    });
    const Flags on_knee = tabulate<std::uint8_t>(
        frames, [&](int frame) { return any_below(&LegPath::knee, posture.kneeling_height, frame); });
    const Flags lies = lasting(low, posture.shortest_lie, body.dt);
    const Flags kneels = lasting(on_knee, posture.shortest_kneel, body.dt);

    OffFeet off{tabulate<std::uint8_t>(frames, [&](int frame) { return lies[frame] != 0 || kneels[frame] != 0; })};
    off.falls = off.body;
    for (const FrameRange down : runs_of(off.body)) {
        fill(off.falls, {down.start - frames_in(posture.shortest_kneel, body.dt), down.start}, true);
    }
    for (const LegPath& leg : body.legs) {
        off.legs.push_back(tabulate<std::uint8_t>(frames, [&](int frame) {
            return lies[frame] != 0 ||
                   (kneels[frame] != 0 && leg.knee[frame].y() < floor[frame] + posture.upright_knee);
        }));
    }
    return off;
}

Flags find_resting_hands(const Body& body) {
    Flags resting(body.frames());
    const int radius = sparse_stride(body.dt);
    for (const Path& hand : body.hands) {
        const Flags slow = tabulate<std::uint8_t>(body.frames(), [&](int frame) {
            const FrameRange around = widened({frame, frame + 1}, radius, body.frames());
            return (hand[around.end - 1] - hand[around.start]).squaredNorm() <
                   square(posture.resting_hand_speed * (around.size() - 1) * body.dt);
        });
        for (const FrameRange run : runs_of(slow)) {
            if (run.size() * body.dt >= posture.shortest_hand_rest && rests_through(body, hand, run)) {
                fill(resting, widened(run, radius, body.frames()), true);
            }
        }
    }
    return resting;
}

}  // namespace footplant
