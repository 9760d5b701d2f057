#include "footplant/core/motion/signal.h"

#include <cmath>
#include <span>

#include "footplant/core/motion/packet.h"

namespace footplant {
namespace {

/// `values` go on for the radius of `kernel` on each side of `sums`, and its taps are `stride` numbers apart.
FOOTPLANT_KERNEL void convolve(const double* values, std::ptrdiff_t stride, const Signal& kernel,
                               std::span<double> sums) {
    std::ranges::transform(values, values + sums.size(), sums.begin(), [&](double value) { return kernel[0] * value; });
    for (std::ptrdiff_t away = 1; away < std::ssize(kernel); ++away) {
        const double weight = kernel[away];
        for (std::ptrdiff_t i = 0; i < std::ssize(sums); ++i) {
            sums[i] += weight * (values[i - away * stride] + values[i + away * stride]);
        }
    }
}

/// Of samples that each have so many `numbers`. `result` begins as a copy of `values`.
void gaussian_blur(std::span<const double> values, std::ptrdiff_t numbers, double sigma, std::span<double> result) {
    constexpr double reach_in_sigmas = 3;
    const std::ptrdiff_t size = std::ssize(values) / numbers;
    const int radius = static_cast<int>(std::min(reach_in_sigmas * sigma, static_cast<double>(size)));
    if (radius < 1) {
        return;
    }
    Signal kernel = tabulate<double>(radius + 1, [&](int i) { return std::exp(-square(i / sigma) / 2); });
    const double scale = 1 / (2 * std::accumulate(kernel.begin(), kernel.end(), 0.0) - kernel[0]);
    std::ranges::for_each(kernel, [&](double& weight) { weight *= scale; });
    // A block at a time and tap by tap, so that the compiler can take several numbers at once.
    constexpr std::ptrdiff_t block = 256;
    Signal around;
    for (std::ptrdiff_t first = 0; first < size; first += block) {
        const std::ptrdiff_t end = std::min(first + block, size);
        around.clear();
        for (std::ptrdiff_t i = first - radius; i < end + radius;) {
            const std::ptrdiff_t run = i < 0 || i >= size ? 1 : std::min(end + radius, size) - i;
            const auto from = values.begin() + std::clamp<std::ptrdiff_t>(i, 0, size - 1) * numbers;
            around.insert(around.end(), from, from + run * numbers);
            i += run;
        }
        convolve(&around[radius * numbers], numbers, kernel, result.subspan(first * numbers, (end - first) * numbers));
    }
}

}  // namespace

int frames_in(double seconds, double dt) {
    constexpr double most = 1e8;
    return static_cast<int>(std::clamp(std::round(seconds / dt), 1.0, most));
}

FrameRange widened(FrameRange range, int margin, int size) {
    return {std::max(range.start - margin, 0), std::min(range.end + margin, size)};
}

FrameRange overlap(FrameRange first, FrameRange second) {
    return {std::max(first.start, second.start), std::min(first.end, second.end)};
}

std::vector<FrameRange> runs_of(const Flags& flags) {
    std::vector<FrameRange> runs;
    for (auto at = flags.begin(); at != flags.end();) {
        const auto start = std::find_if(at, flags.end(), [](std::uint8_t flag) { return flag != 0; });
        at = std::find(start, flags.end(), 0);
        if (start != at) {
            runs.push_back({static_cast<int>(start - flags.begin()), static_cast<int>(at - flags.begin())});
        }
    }
    return runs;
}

void fill(Flags& flags, FrameRange range, bool value) {
    range = overlap(range, {0, count(flags)});
    if (range.size() > 0) {
        std::fill_n(flags.begin() + range.start, range.size(), value);
    }
}

void add_to(Flags& flags, const Flags& more) {
    std::ranges::transform(flags, more, flags.begin(), std::ranges::max);
}

int count_set(const Flags& flags, FrameRange range) {
    range = overlap(range, {0, count(flags)});
    int total = 0;
    for (int i = range.start; i < range.end; ++i) {
        total += flags[i] != 0 ? 1 : 0;
    }
    return total;
}

Signal blurred(const Signal& signal, double sigma) {
    Signal result = signal;
    gaussian_blur(signal, 1, sigma, result);
    return result;
}

Path blurred(const Path& path, double sigma) {
    Path result = path;
    if (!path.empty()) {
        gaussian_blur({path.front().data(), 3 * path.size()}, 3, sigma, {result.front().data(), 3 * path.size()});
    }
    return result;
}

Path velocity_of(const Path& path, double dt, double smoothing) {
    const double rate = 1 / dt;
    return blurred(tabulate<Vec3>(count(path) - 1, [&](int i) -> Vec3 { return (path[i + 1] - path[i]) * rate; }),
                   smoothing * rate);
}

double peak_derivative(Signal signal, int order, double dt) {
    for (; order > 0; --order) {
        signal = tabulate<double>(count(signal) - 1, [&](int i) { return (signal[i + 1] - signal[i]) / dt; });
    }
    return quantile(count(signal), 1, [&](int i) { return std::abs(signal[i]); });
}

Signal bridged(Signal signal, const Flags& known) {
    const int size = count(signal);
    for (const auto [start, end] : runs_where(size, [&](int i) { return known[i] == 0; })) {
        const double first = start > 0 ? signal[start - 1] : end < size ? signal[end] : 0;
        const double last = end < size ? signal[end] : first;
        for (int i = start; i < end; ++i) {
            signal[i] = std::lerp(first, last, (i - start + 1.0) / (end - start + 1));
        }
    }
    return signal;
}

Signal running_minimum(const Signal& signal, int radius) {
    const int size = count(signal);
    Signal result(size);
    std::vector<int> rising(size);  // A queue of the samples that may yet be a minimum.
    int head = 0;
    int tail = 0;
    for (int i = 0, next = 0; i < size; ++i) {
        for (; next < size && next - i <= radius; ++next) {
            while (tail > head && signal[rising[tail - 1]] >= signal[next]) {
                --tail;
            }
            rising[tail++] = next;
        }
        if (rising[head] < i - radius) {
            ++head;
        }
        result[i] = signal[rising[head]];
    }
    return result;
}

Signal without_peaks(const Signal& signal, int radius) {
    const int last = count(signal) - 1;
    Signal padded =
        tabulate<double>(last + 1 + 2 * radius, [&](int i) { return signal[std::clamp(i - radius, 0, last)]; });
    for (int pass = 0; pass < 2; ++pass) {
        padded = running_minimum(padded, radius);
        std::ranges::transform(padded, padded.begin(), std::negate());
    }
    return slice(padded, {radius, radius + last + 1});
}

Signal net_speeds(const Path& velocity, int radius) {
    const Path sums = integrated(count(velocity), 1, [&](int i) { return velocity[i]; });
    return tabulate<double>(count(velocity), [&](int i) {
        const FrameRange around = widened({i, i + 1}, radius, count(velocity));
        return std::sqrt(std::min(velocity[i].squaredNorm(),
                                  (sums[around.end] - sums[around.start]).squaredNorm() / square(around.size())));
    });
}

Signal lower_envelope(const Signal& signal, double sigma) {
    Signal under = blurred(running_minimum(signal, static_cast<int>(2 * sigma)), sigma);
    std::transform(under.begin(), under.end(), signal.begin(), under.begin(),
                   [](double a, double b) { return std::min(a, b); });
    return under;
}

Vec3 spline_at(const Path& path, double position) {
    const int last = count(path) - 1;
    if (last < 1) {
        return path.front();
    }
    const int i = std::clamp(static_cast<int>(position), 0, last - 1);
    const double t = std::clamp(position - i, 0.0, 1.0);
    const Vec3 step = path[i + 1] - path[i];
    const Vec3 leaving = i > 0 ? Vec3((path[i + 1] - path[i - 1]) / 2) : step;
    const Vec3 arriving = i + 1 < last ? Vec3((path[i + 2] - path[i]) / 2) : step;
    return path[i] + (t * t * (3 - 2 * t)) * step + (t * square(1 - t)) * leaving - (t * t * (1 - t)) * arriving;
}

double extent_of(const Path& path, FrameRange range) {
    Eigen::AlignedBox3d box;
    for (int i = range.start; i < range.end; ++i) {
        box.extend(path[i]);
    }
    return range.size() > 0 ? box.diagonal().norm() : 0;
}

double quantile(Signal values, double share) {
    if (values.empty()) {
        return 0;
    }
    const auto chosen = values.begin() + std::lround(share * (count(values) - 1));
    std::nth_element(values.begin(), chosen, values.end());
    return *chosen;
}

double quantile(std::vector<Weighted> values, double share) {
    const auto weight_of = [](auto first, auto last) {
        return std::accumulate(first, last, 0.0, [](double sum, const Weighted& one) { return sum + one.weight; });
    };
    auto first = values.begin();
    auto last = values.end();
    double wanted = share * weight_of(first, last);
    while (last - first > 1) {
        const auto middle = first + (last - first) / 2;
        std::nth_element(first, middle, last, [](const Weighted& a, const Weighted& b) { return a.value < b.value; });
        if (const double below = weight_of(first, middle); below > wanted) {
            last = middle;
        } else {
            wanted -= below;
            first = middle;
        }
    }
    return values.empty() ? 0 : first->value;
}

}  // namespace footplant
