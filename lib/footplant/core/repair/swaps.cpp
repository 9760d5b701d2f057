#include "footplant/core/repair/swaps.h"

#include <optional>
#include <utility>

namespace footplant {
namespace {

/// In seconds. Legs that stay swapped for longer may be the right way round.
constexpr double longest_swap = 1;
/// Legs have swapped if they are so many metres on average from where their own motion was leading,
constexpr double min_error = 0.06;
/// and so many times as far as from where each other's was.
constexpr double error_ratio = 2;

/// How far the legs at `frame` are on average from where those of the two frames before were going, if each of the
/// three is `swapped` or not. A tracker swaps either the positions of the joints, or the poses of the legs `on_hips`.
double prediction_error(const Body& body, int frame, std::array<int, 3> swapped, bool on_hips) {
    constexpr std::array joints = {&LegPath::knee, &LegPath::heel, &LegPath::toe};
    double sum = 0;
    for (const int leg : {0, 1}) {
        for (const auto joint : joints) {
            const auto at = [&](int step) -> Vec3 {
                const int i = std::clamp(frame - 2 + step, 0, body.intervals());
                const LegPath& path = body.legs[leg ^ swapped[step]];
                return (path.*joint)[i] - (on_hips ? path.hip : body.pelvis)[i];
            };
            sum += (at(2) - 2 * at(1) + at(0)).norm();
        }
    }
    return sum / (2 * joints.size());
}

/// Whether the legs swap between `frame` and the one before, given which of the two before it were `swapped`.
/// Legs that do so as they pass each other show it only a frame later.
bool swap_between(const Body& body, int frame, int earlier, int swapped) {
    const auto error = [&](int now, bool on_hips, bool with_next) {
        return prediction_error(body, frame, {earlier, swapped, now}, on_hips) +
               (with_next ? prediction_error(body, frame + 1, {swapped, now, now}, on_hips) : 0);
    };
    const auto shows = [&](bool on_hips, bool with_next) {
        const double kept = error(swapped, on_hips, with_next);
        return kept > min_error && kept > error_ratio * error(1 - swapped, on_hips, with_next);
    };
    return error(swapped, false, true) > min_error &&
           (shows(false, false) || shows(true, false) || shows(false, true) || shows(true, true));
}

}  // namespace

std::vector<FrameRange> find_swaps(const Body& body) {
    std::vector<FrameRange> swaps;
    Flags is_swapped(body.frames());
    std::optional<int> began;
    for (int frame = 1; frame < body.frames() && body.legs.size() == 2; ++frame) {
        const bool swaps_here = swap_between(body, frame, is_swapped[std::max(frame - 2, 0)], is_swapped[frame - 1]);
        is_swapped[frame] = (is_swapped[frame - 1] != 0) != swaps_here ? 1 : 0;
        if (swaps_here && began && (frame - *began) * body.dt <= longest_swap) {
            swaps.push_back({*std::exchange(began, std::nullopt), frame});
        } else if (swaps_here) {
            began = frame;
        }
    }
    return swaps;
}

}  // namespace footplant
