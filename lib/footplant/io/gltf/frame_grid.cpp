#include "footplant/io/gltf/frame_grid.h"

#include <algorithm>
#include <cmath>

#include "footplant/io/reading.h"

namespace footplant::gltf {
namespace {

/// In frames. Wide enough for times that were rounded to milliseconds at 120 fps.
constexpr double on_frame = 0.07;
/// Keys further apart than this are poses, not frames.
constexpr double slowest_rate = 14.5;
constexpr double fastest_rate = 1000;

bool fits(const std::vector<KeyTimes>& samplers, double start, double fps) {
    // Chance alone would put a few keys within `on_frame` of a slow grid, so there the limit is in seconds.
    constexpr double millisecond_rounding = 6e-4;
    constexpr double float_rounding = 2e-7;
    const auto is_on_frame = [&](double time) {
        const double frame = (time - start) * fps;
        const double slack = std::min(on_frame, millisecond_rounding * fps) + float_rounding * std::abs(time) * fps;
        return std::abs(frame - std::round(frame)) <= slack;
    };
    return std::ranges::all_of(
        samplers, [&](const KeyTimes& times) { return std::all_of(times->begin(), times->end(), is_on_frame); });
}

/// The rate at which `steps` from frame to frame fill `duration`, made a usual one if that moves the last frame by very
/// little.
double rate_of(double steps, double duration) {
    constexpr double greatest_drift = 0.02;  // In frames.
    constexpr double greatest_change = 1e-3;
    return usual_rate(steps / duration, std::min(greatest_change, greatest_drift / steps));
}

double find_rate(const std::vector<KeyTimes>& samplers, const std::vector<float>& densest, double start,
                 double duration) {
    double mean_rate = 0;
    double shortest_step = duration;
    if (densest.back() > densest.front()) {
        mean_rate = static_cast<double>(densest.size() - 1) / (static_cast<double>(densest.back()) - densest.front());
    }
    for (std::size_t key = 1; key < densest.size(); ++key) {
        const double step = static_cast<double>(densest[key]) - densest[key - 1];
        shortest_step = step > 0 ? std::min(shortest_step, step) : shortest_step;
    }
    // A key on every frame; then reduced keys of which some are still neighbours; then the usual rates.
    for (const double guess : {mean_rate, 1 / shortest_step}) {
        const double steps = std::round(guess * duration);
        if (guess >= slowest_rate && guess <= fastest_rate && steps >= 1 && fits(samplers, start, steps / duration)) {
            return rate_of(steps, duration);
        }
    }
    for (const double usual : {30, 24, 25, 60, 50, 48, 120, 100}) {
        if (fits(samplers, start, usual)) {
            return usual;
        }
    }
    constexpr double slowest_made_up = 30;
    constexpr double fastest_made_up = 120;
    return std::max(1.0, std::round(std::clamp(mean_rate, slowest_made_up, fastest_made_up) * duration)) / duration;
}

}  // namespace

double FrameGrid::time(int frame) const {
    const double even = start + frame / fps;
    const auto key = std::lower_bound(densest->begin(), densest->end(), even - on_frame / fps);
    return key != densest->end() && *key <= even + on_frame / fps ? *key : static_cast<float>(even);
}

FrameGrid find_frame_grid(const std::vector<KeyTimes>& samplers) {
    FrameGrid grid{.start = samplers.front()->front(), .densest = samplers.front()};
    double end = grid.start;
    for (const KeyTimes& times : samplers) {
        grid.start = std::min<double>(grid.start, times->front());
        end = std::max<double>(end, times->back());
        grid.densest = times->size() > grid.densest->size() ? times : grid.densest;
    }
    if (const double duration = end - grid.start; duration >= 1 / fastest_rate) {
        grid.fps = find_rate(samplers, *grid.densest, grid.start, duration);
        grid.frames = std::round(duration * grid.fps) + 1;
    }
    return grid;
}

}  // namespace footplant::gltf
