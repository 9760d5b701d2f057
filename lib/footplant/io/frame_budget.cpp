#include "footplant/io/frame_budget.h"

#include <algorithm>
#include <cmath>

#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant {

FrameBudget::FrameBudget(std::size_t file_bytes) : left_(limits::spare_frames + static_cast<double>(file_bytes)) {}

std::optional<std::string> FrameBudget::spend(double frames, std::size_t keys) {
    const double earned = limits::frames_per_key * static_cast<double>(keys);
    if (const double most = std::min({earned + spare_, left_, double{limits::frames}}); frames > most) {
        return "is longer than the limit of " + std::to_string(std::llround(most)) + " frames for its " +
               std::to_string(keys) + " keys; remove stray keys, or bake or split it";
    }
    spare_ -= std::max(0.0, frames - earned);
    left_ -= frames;
    return std::nullopt;
}

std::optional<Warning> stray_key_warning(const TakeInfo& take, std::vector<double> key_seconds) {
    constexpr double long_gap = 10;  // Seconds.
    const double gap = std::max(long_gap, take.frames / take.fps / 2);
    std::ranges::sort(key_seconds);
    const auto last =
        std::ranges::adjacent_find(key_seconds, [&](double one, double next) { return next - one > gap; });
    if (last == key_seconds.end()) {
        return std::nullopt;
    }
    return Warning{"stray_key", "take " + excerpt(take.name) + " has no key from " +
                                    std::to_string(std::llround(last[0])) + " s to " +
                                    std::to_string(std::llround(last[1])) + " s, and is read as " +
                                    std::to_string(take.frames) + " frames; if a key has strayed, remove it"};
}

}  // namespace footplant
