#pragma once

#include <algorithm>
#include <vector>

namespace footplant {

/// A value for each of `frames`: 1 within one of the `intervals`, and 0 elsewhere.
template <typename Intervals>
[[nodiscard]] std::vector<float> contact_signal(const Intervals& intervals, int frames) {
    std::vector<float> values(frames, 0.0F);
    for (const auto& interval : intervals) {
        std::fill(values.begin() + interval.start, values.begin() + interval.end, 1.0F);
    }
    return values;
}

}  // namespace footplant
