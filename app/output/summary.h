#pragma once

#include "app/batch/batch.h"

namespace footplant::app {

/// Failures, then clips over budget, then the others by the support that is left, and last those passed over.
[[nodiscard]] std::vector<const Finished*> worst_first(const std::vector<Finished>& clips);

/// Ends a run: prints the table of clips and the totals, or the same as JSON. `orphans` are outputs with no input.
void print_summary(const Request& request, const std::vector<Finished>& clips,
                   const std::vector<std::filesystem::path>& orphans = {});

/// A warning on one line, with its foot, frames and code.
[[nodiscard]] std::string warning_text(const Warning& warning);

/// A breach on one line, with its foot and frames.
[[nodiscard]] std::string breach_text(const Breach& breach);

}  // namespace footplant::app
