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
constexpr double miss_ratio = 2.5;

}  // namespace

std::vector<FrameRange> find_swaps(const Body& body) {
    std::vector<FrameRange> swaps;
    Flags is_traded(body.frames());
    std::optional<int> began;
    for (int frame = 1; frame < body.frames() && body.legs.size() == 2; ++frame) {
        // How far the legs of this frame, as they are or `traded`, are from where those of the two before were going.
        const auto miss = [&](int traded) {
            constexpr std::array joints = {&LegPath::knee, &LegPath::heel, &LegPath::toe};
            double sum = 0;
            for (const int leg : {0, 1}) {
                for (const auto joint : joints) {
                    const auto at = [&](int i, int other) -> Vec3 {
                        return (body.legs[leg ^ other].*joint)[i] - body.pelvis[i];
                    };
                    const int earlier = std::max(frame - 2, 0);
                    sum +=
                        (at(frame, traded) - 2 * at(frame - 1, is_traded[frame - 1]) + at(earlier, is_traded[earlier]))
                            .norm();
                }
            }
            return sum / (2 * joints.size());
        };
        const int were = is_traded[frame - 1];
        const double kept = miss(were);
        const bool trade = kept > least_miss && kept > miss_ratio * miss(1 - were);
        is_traded[frame] = (were != 0) != trade ? 1 : 0;
        if (trade && began && (frame - *began) * body.dt <= longest_swap) {
            swaps.push_back({*std::exchange(began, std::nullopt), frame});
        } else if (trade) {
            began = frame;
        }
    }
    return swaps;
}

}  // namespace footplant
