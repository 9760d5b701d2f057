#pragma once

#include <string_view>

#include "footplant/result.h"

namespace footplant {

/// What a report records of the cleaning that wrote it: its digests, and of each take the index, the character and
/// `before`. Nothing if `bytes` are no such report.
[[nodiscard]] std::optional<Result> cleaning_record(std::string_view bytes);

}  // namespace footplant
