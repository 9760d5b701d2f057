#pragma once

// What a run does for --preview.

#include "footplant/batch/plan.h"
#include "footplant/preview/preview.h"

namespace footplant::batch {

/// It is the same from any working folder, however the paths were spelled.
[[nodiscard]] Invocation invocation_of(const Request& request, const Job& job);

/// Writes OUT/index.html, unless OUT names a file. It keeps the clips of other runs and shards that share OUT.
void write_index(const Request& request, const Plan& plan, const std::vector<FinishedJob>& clips);

}  // namespace footplant::batch
