#pragma once

#include "app/commands/batch.h"

namespace footplant::app {

/// What `check` says of a take that is not `is_judged`.
inline constexpr std::string_view not_judged_text =
    "could not be checked: sliding cannot be measured in the air or without usable frames";

/// Failures, then clips over budget, then the others by the support that is left, and last those passed over. A support
/// that was not measured comes before those that are known to be sound.
[[nodiscard]] std::vector<const Finished*> worst_first(const std::vector<Finished>& clips);

/// Ends a run: prints the table of clips and the totals, or the same as JSON. `orphans` are outputs with no input.
void print_summary(const Request& request, const std::vector<Finished>& clips,
                   const std::vector<std::filesystem::path>& orphans = {});

/// A dash for a measure that could not be taken.
[[nodiscard]] std::string measure_text(double value, int decimals, std::string_view unit = "");

/// A warning on one line, with its foot, frames and code.
[[nodiscard]] std::string warning_text(const Warning& warning);

/// A breach on one line, with its foot and frames.
[[nodiscard]] std::string breach_text(const Breach& breach);

}  // namespace footplant::app
