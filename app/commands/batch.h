#pragma once

#include <functional>

#include "app/app.h"
#include "footplant/batch/outcome.h"
#include "footplant/batch/plan.h"

namespace footplant::app {

/// Does `work` for every job, on as many threads as were asked for, and logs progress, warnings and errors. What one
/// job throws becomes its outcome, and the others go on. The results are in the order of the jobs.
[[nodiscard]] std::vector<FinishedJob> run_batch(const Request& request, const Plan& plan,
                                                 const std::function<Outcome(const Job&)>& work);

[[nodiscard]] std::size_t count_of(const std::vector<FinishedJob>& clips, Status status);

/// ExitCode::failed if a clip failed, or if there was nothing but files with no animation or no legs.
[[nodiscard]] ExitCode exit_code_of(const Request& request, const std::vector<FinishedJob>& clips);

}  // namespace footplant::app
