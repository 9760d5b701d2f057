#pragma once

#include <string_view>

#include "footplant/result.h"

namespace footplant {

/// What a report records of the cleaning that wrote it: its digests, and of each take the index, the character and
/// `before`. Nothing if `bytes` are no such report.
[[nodiscard]] std::optional<Result> cleaning_record(std::string_view bytes);

/// Whether `bytes` are a report that `clean` wrote, in any release.
[[nodiscard]] bool tells_of_cleaning(std::string_view bytes);

/// The name of the clip that a report, or labels that were saved from a page, are for. Empty if it does not say.
[[nodiscard]] std::string source_in_report(std::string_view bytes);

}  // namespace footplant
