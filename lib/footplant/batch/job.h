#pragma once

#include "footplant/batch/outcome.h"
#include "footplant/batch/plan.h"

namespace footplant::batch {

/// Finds and measures the contacts of `document`, with the settings and labels of `job`.
[[nodiscard]] Result annotate_job(const Job& job, const Document& document);

/// The work of `clean` and `contacts` on one clip: unless the cache knows it, reads it, runs the pipeline and writes
/// all its outputs together.
[[nodiscard]] Outcome write_job(const Request& request, const Plan& plan, const Job& job);

}  // namespace footplant::batch
