#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "footplant/result.h"

namespace footplant {

inline constexpr std::string_view events_suffix = ".events.json";

/// When each foot comes down and goes up, in seconds on the file's own time line. `takes` are those of the document.
/// Hands, knees, elbows and the seat are among the feet only `with_supports`.
[[nodiscard]] std::string events_json(const Result& result, const std::vector<TakeInfo>& takes,
                                      bool with_supports = false);

}  // namespace footplant
