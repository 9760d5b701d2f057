#include "footplant/core/repair/noise.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

/// A pop is at least so many metres, and so many times what is usual in its series.
constexpr double least_pop = 0.015;
constexpr double pop_ratio = 5;
/// Jitter is at least so many metres from the course of a frame's neighbours.
constexpr double least_jitter = 0.001;
/// In seconds. This smoothing keeps nine tenths of a motion of 3 Hz, and a tenth of one of 9 Hz.
constexpr double jitter_time = 0.03;

/// From the cubic through the two frames on each side. Zero at the ends.
Sample miss_at(const Series& series, int i) {
    if (i < 2 || i + 2 >= count(series)) {
        return Sample::Zero();
    }
    return series[i] - (4 * (series[i - 1] + series[i + 1]) - series[i - 2] - series[i + 2]) / 6;
}

double usual_miss(const Series& series) {
    return quantile(count(series), 0.5, [&](int i) { return miss_at(series, i).norm(); });
}

}  // namespace

std::vector<int> mend_pops(Series& series) {
    const double least = std::max(least_pop, pop_ratio * usual_miss(series));
    std::vector<int> frames;
    for (int i = 2; i + 2 < count(series); ++i) {
        const Sample miss = miss_at(series, i);
        // A pop accounts for what its neighbours miss by, which an impact or a turn does not.
        const auto is_left = [&](int other, double share) {
            const bool is_judged = other >= 2 && other + 2 < count(series);
            return is_judged && 4 * (miss_at(series, other) + share * miss).norm() > miss.norm();
        };
        if (miss.norm() > least && !is_left(i - 1, 4.0 / 6) && !is_left(i + 1, 4.0 / 6) && !is_left(i - 2, -1.0 / 6) &&
            !is_left(i + 2, -1.0 / 6)) {
            series[i] -= miss;
            frames.push_back(i);
        }
    }
    return frames;
}

bool mend_jitter(Series& series, double dt) {
    // Noise misses to one side and then to the other, in nearly every frame. Motion and its impacts keep to a side.
    const double turns = quantile(count(series) - 5, 0.5, [&](int i) {
        return miss_at(series, i + 2).normalized().dot(miss_at(series, i + 3).normalized());
    });
    if (turns > -0.7 || usual_miss(series) < least_jitter) {
        return false;
    }
    series = smoothed(series, 0, std::max(jitter_time / dt, 0.8));
    return true;
}

}  // namespace footplant
