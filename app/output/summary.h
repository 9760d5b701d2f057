#pragma once

#include "app/commands/batch.h"

namespace footplant::app {

/// What `check` says of a take that is not `is_measured`.
inline constexpr std::string_view unmeasured_text =
    "could not be checked: sliding cannot be measured in the air or without usable frames";

/// Ends a run: prints the table of clips and the totals, or the same as JSON. `orphans` are outputs with no input.
void print_summary(const Request& request, const std::vector<FinishedJob>& clips,
                   const std::vector<std::filesystem::path>& orphans = {});

/// A dash for a measure that could not be taken.
[[nodiscard]] std::string measure_text(double value, int decimals, std::string_view unit = "");

/// A warning on one line, with its foot, frames and code.
[[nodiscard]] std::string warning_text(const Warning& warning);

/// A violation on one line, with its foot and frames.
[[nodiscard]] std::string violation_text(const Violation& violation);

}  // namespace footplant::app
