#include "footplant/core/repair/swaps.h"

#include <optional>
#include <utility>

namespace footplant {
namespace {

/// In seconds. Legs that stay traded for longer may be the right way round.
constexpr double longest_swap = 1;
/// Legs trade places if they miss their own courses by so many metres on average,
constexpr double least_miss = 0.06;
/// and by so many times as much as each other's.
constexpr double miss_ratio = 2;

/// How far the legs at `frame` are on average from where those of the two frames before were going, if each of the
/// three is `traded` or not. A tracker trades either the places of the joints, or the poses of the legs `on_hips`.
double miss_at(const Body& body, int frame, std::array<int, 3> traded, bool on_hips) {
    constexpr std::array joints = {&LegPath::knee, &LegPath::heel, &LegPath::toe};
    double sum = 0;
    for (const int leg : {0, 1}) {
        for (const auto joint : joints) {
            const auto at = [&](int step) -> Vec3 {
                const int i = std::clamp(frame - 2 + step, 0, body.intervals());
                const LegPath& path = body.legs[leg ^ traded[step]];
                return (path.*joint)[i] - (on_hips ? path.hip : body.pelvis)[i];
            };
            sum += (at(2) - 2 * at(1) + at(0)).norm();
        }
    }
    return sum / (2 * joints.size());
}

/// Whether the legs trade places between `frame` and the one before, given which of the two before it were `traded`.
/// Legs that do so as they pass each other show it only a frame later.
bool trade_places(const Body& body, int frame, int earlier, int traded) {
    const auto miss = [&](int now, bool on_hips, bool with_next) {
        return miss_at(body, frame, {earlier, traded, now}, on_hips) +
               (with_next ? miss_at(body, frame + 1, {traded, now, now}, on_hips) : 0);
    };
    const auto shows = [&](bool on_hips, bool with_next) {
        const double kept = miss(traded, on_hips, with_next);
        return kept > least_miss && kept > miss_ratio * miss(1 - traded, on_hips, with_next);
    };
    return miss(traded, false, true) > least_miss &&
           (shows(false, false) || shows(true, false) || shows(false, true) || shows(true, true));
}

}  // namespace

std::vector<FrameRange> find_swaps(const Body& body) {
    std::vector<FrameRange> swaps;
    Flags is_traded(body.frames());
    std::optional<int> began;
    for (int frame = 1; frame < body.frames() && body.legs.size() == 2; ++frame) {
        const bool trade = trade_places(body, frame, is_traded[std::max(frame - 2, 0)], is_traded[frame - 1]);
        is_traded[frame] = (is_traded[frame - 1] != 0) != trade ? 1 : 0;
        if (trade && began && (frame - *began) * body.dt <= longest_swap) {
            swaps.push_back({*std::exchange(began, std::nullopt), frame});
        } else if (trade) {
            began = frame;
        }
    }
    return swaps;
}

}  // namespace footplant
