#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace footplant::preview {

/// A value at each frame, as a whole number of steps.
using Series = std::vector<std::int64_t>;

/// The nearest whole number of steps, within what a page can count exactly.
[[nodiscard]] std::int64_t in_steps(double value, double step);

/// What data/preview/take.js unpacks: the second differences of each series, as zigzag varints, deflated, in base64.
[[nodiscard]] std::string packed(const std::vector<Series>& all);

}  // namespace footplant::preview
