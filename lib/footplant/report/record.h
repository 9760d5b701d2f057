#pragma once

#include <string_view>

#include "footplant/result.h"

namespace footplant {

/// The cleanings that a report records: its own if `clean` wrote it, and then the `earlier` ones. Each has its digests,
/// and all that the report says of its takes. A take whose entry is damaged is left out.
[[nodiscard]] std::vector<Result> cleaning_records(std::string_view bytes);

/// Whether `bytes` are a report that `clean` wrote, in any release.
[[nodiscard]] bool is_cleaning_report(std::string_view bytes);

/// The name of the clip that a report, or labels that were saved from a page, are for. Empty if it does not say.
[[nodiscard]] std::string source_in_report(std::string_view bytes);

}  // namespace footplant
