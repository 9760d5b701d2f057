#pragma once

// Each throws Error if the run cannot start. A clip that fails is logged, and shows in the exit code.

#include "app/app.h"
#include "footplant/batch/plan.h"

namespace footplant::app {

[[nodiscard]] ExitCode run_clean(const Request& request);
[[nodiscard]] ExitCode run_contacts(const Request& request);
[[nodiscard]] ExitCode run_check(const Request& request);
[[nodiscard]] ExitCode run_inspect(const Request& request);

/// What `clean` and `contacts` share: brings OUT up to date, and prints the summary.
[[nodiscard]] ExitCode fill_output_folder(const Request& request);

}  // namespace footplant::app
