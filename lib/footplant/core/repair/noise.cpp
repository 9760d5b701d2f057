#include "footplant/core/repair/noise.h"

#include <ranges>

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

/// A pop is at least so many metres, and so many times what is usual in its series.
constexpr double min_pop = 0.025;
constexpr double pop_ratio = 5;
/// Jitter is at least so many metres from the curve through a frame's neighbours.
constexpr double min_jitter = 0.002;
/// In seconds. This smoothing keeps nine tenths of a motion of 3 Hz, and a tenth of one of 9 Hz.
constexpr double jitter_time = 0.03;

/// From the cubic through the two frames on each side. Zero at the ends.
Sample residual_at(const Series& series, int i) {
    if (i < 2 || i + 2 >= count(series)) {
        return Sample::Zero();
    }
    return series[i] - (4 * (series[i - 1] + series[i + 1]) - series[i - 2] - series[i + 2]) / 6;
}

double median_residual(const Series& series) {
    return quantile(count(series), 0.5, [&](int i) { return residual_at(series, i).norm(); });
}

}  // namespace

std::vector<int> remove_spikes(Series& series) {
    const double usual = median_residual(series);
    const double least = std::max(min_pop, pop_ratio * usual);
    std::vector<int> frames;
    for (int i = 2; i + 2 < count(series); ++i) {
        const Sample residual = residual_at(series, i);
        // A pop explains the residuals of the frames near it, which an impact or a quick turn does not.
        const auto is_explained = [&](int away) {
            constexpr std::array shares = {0.0, 4.0 / 6, -1.0 / 6, 0.0};
            const int other = i + away;
            const bool is_judged = away != 0 && other >= 2 && other + 2 < count(series);
            return !is_judged || pop_ratio * (residual_at(series, other) + shares[std::abs(away)] * residual).norm() <
                                     residual.norm() + pop_ratio * usual;
        };
        if (residual.norm() > least && std::ranges::all_of(std::views::iota(-3, 4), is_explained)) {
            series[i] -= residual;
            frames.push_back(i);
        }
    }
    return frames;
}

bool remove_jitter(Series& series, double dt) {
    // The residual of noise changes sign in nearly every frame. That of motion and its impacts does not.
    const double correlation = quantile(count(series) - 5, 0.5, [&](int i) {
        return residual_at(series, i + 2).normalized().dot(residual_at(series, i + 3).normalized());
    });
    const double usual = median_residual(series);
    if (correlation > -0.7 || usual < min_jitter) {
        return false;
    }
    // No frame moves further than noise would have moved it, so that an impact or a cut stays sharp.
    const Series smooth = smoothed(series, 0, std::max(jitter_time / dt, 0.8));
    for (int i = 0; i < count(series); ++i) {
        series[i] += (smooth[i] - series[i]) / std::max((smooth[i] - series[i]).norm() / (1.5 * usual), 1.0);
    }
    return true;
}

}  // namespace footplant
