#pragma once

// Values over time. A signal has a value per frame, or per interval: the time from one frame to the next.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "footplant/core/motion/math.h"
#include "footplant/result.h"

namespace footplant {

using Signal = std::vector<double>;
using Path = std::vector<Vec3>;
using Flags = std::vector<std::uint8_t>;

[[nodiscard]] inline Vec3 to_vector(const Point& point) {
    return {point[0], point[1], point[2]};
}

[[nodiscard]] inline Point to_point(const Vec3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

template <typename Value>
[[nodiscard]] int count(const std::vector<Value>& values) {
    return static_cast<int>(values.size());
}

/// `value_at(0)` to `value_at(size - 1)`.
template <typename Value, typename Function>
[[nodiscard]] std::vector<Value> tabulate(int size, Function value_at) {
    std::vector<Value> values(std::max(size, 0));
    for (int i = 0; i < size; ++i) {
        values[i] = value_at(i);
    }
    return values;
}

template <typename Value>
[[nodiscard]] std::vector<Value> slice(const std::vector<Value>& values, FrameRange range) {
    return {values.begin() + range.start, values.begin() + range.end};
}

/// Close to exp(-x²), given x², but cheaper, and the same to the last bit on every processor.
[[nodiscard]] constexpr double bell(double squared) {
    return 1 / square(square(1 + squared / 4));
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
[[nodiscard]] constexpr double smoothstep(double low, double high, double value) {
    const double share = std::clamp((value - low) / (high - low), 0.0, 1.0);
    return share * share * (3 - 2 * share);
}

/// What two values have in common: the one nearer to zero, or zero if their signs differ.
[[nodiscard]] constexpr double shared_part(double first, double second) {
    return std::clamp(first, std::min(second, 0.0), std::max(second, 0.0));
}

/// The whole number of frames, at least one, nearest to `seconds`.
[[nodiscard]] int frames_in(double seconds, double dt);

/// The frames in a thirtieth of a second: often enough to look, for a statistic or for anything smooth.
[[nodiscard]] inline int sparse_stride(double dt) {
    constexpr double rate = 30;
    return frames_in(1 / rate, dt);
}

/// `range` with `margin` more on each side, within 0 to `size`.
[[nodiscard]] FrameRange widened(FrameRange range, int margin, int size);
/// What two ranges share. Its size is not positive if they are apart.
[[nodiscard]] FrameRange overlap(FrameRange first, FrameRange second);

/// The runs in which `flags` are set.
[[nodiscard]] std::vector<FrameRange> runs_of(const Flags& flags);
void fill(Flags& flags, FrameRange range, bool value);
/// Sets each of `flags` that is set in `more`.
void add_to(Flags& flags, const Flags& more);
[[nodiscard]] int count_set(const Flags& flags, FrameRange range);

/// The runs of 0 to `size` in which `holds(i)`.
template <typename Predicate>
[[nodiscard]] std::vector<FrameRange> runs_where(int size, Predicate holds) {
    return runs_of(tabulate<std::uint8_t>(size, holds));
}

template <typename Value>
[[nodiscard]] Value sum_over(const std::vector<Value>& values, FrameRange range) {
    return std::accumulate(values.begin() + range.start + 1, values.begin() + range.end, values[range.start]);
}

/// The mean of `signal` in `range`, or zero if the signal is empty.
[[nodiscard]] inline double mean_over(const Signal& signal, FrameRange range) {
    return signal.empty() ? 0 : sum_over(signal, range) / range.size();
}

/// A Gaussian blur, with `sigma` in samples. The ends are held.
[[nodiscard]] Signal blurred(const Signal& signal, double sigma);
[[nodiscard]] Path blurred(const Path& path, double sigma);

/// The velocity over each interval, blurred by `smoothing` seconds.
[[nodiscard]] Path velocity_of(const Path& path, double dt, double smoothing);

/// The lesser of each speed and that of the net move within `radius` samples, to which jitter and twitches add nothing.
[[nodiscard]] Signal net_speeds(const Path& velocity, int radius);

/// The path that starts at zero and has `velocity(interval)`.
template <typename Velocity>
[[nodiscard]] Path integrated(int intervals, double dt, Velocity velocity) {
    Path path(intervals + 1, Vec3::Zero());
    for (int i = 0; i < intervals; ++i) {
        path[i + 1] = path[i] + dt * velocity(i);
    }
    return path;
}

/// The greatest size of the derivative of this `order`, by differences.
[[nodiscard]] double peak_derivative(Signal signal, int order, double dt);

/// `signal` where it is `known`, and straight lines between. Its ends are held. Zero if it is never known.
[[nodiscard]] Signal bridged(Signal signal, const Flags& known);

/// The least value within `radius` samples of each.
[[nodiscard]] Signal running_minimum(const Signal& signal, int radius);

/// `signal` without the peaks that are narrower than twice `radius`. Steps and ramps stay, and the ends are held.
[[nodiscard]] Signal without_peaks(const Signal& signal, int radius);

/// A smooth signal that is nowhere above `signal`, and leaves it only within a few `sigma` samples of a dip.
[[nodiscard]] Signal lower_envelope(const Signal& signal, double sigma);

/// A Catmull-Rom spline through `path`, at a `position` counted in samples.
[[nodiscard]] Vec3 spline_at(const Path& path, double position);

/// The diagonal of the box round `range` of `path`.
[[nodiscard]] double extent_of(const Path& path, FrameRange range);

/// The value with `share` of the others below it, or zero if there are none.
[[nodiscard]] double quantile(Signal values, double share);

/// The same of `value_at(0)` to `value_at(size - 1)`.
template <typename Function>
[[nodiscard]] double quantile(int size, double share, Function value_at) {
    return quantile(tabulate<double>(size, value_at), share);
}

struct Weighted {
    double value = 0;
    double weight = 0;
};

/// The value with `share` of the weight below it, or zero if there are none.
[[nodiscard]] double quantile(std::vector<Weighted> values, double share);

}  // namespace footplant
