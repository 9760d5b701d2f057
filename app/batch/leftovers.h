#pragma once

#include "app/batch/plan.h"

namespace footplant::app {

/// Looks through OUT after a run on folders. Returns the outputs that no input accounts for, and leaves them alone.
/// Removes the temporary files of runs that were killed long ago.
[[nodiscard]] std::vector<std::filesystem::path> sweep_output_folder(const Request& request, const Plan& plan);

}  // namespace footplant::app
