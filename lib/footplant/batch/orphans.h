#pragma once

#include "footplant/batch/plan.h"

namespace footplant::batch {

/// Looks through OUT after a run. Returns what earlier runs wrote and this one did not, and leaves that alone: for a
/// clip that is gone or now skipped, and beside a newer report. Removes the temporary files of runs that were killed.
[[nodiscard]] std::vector<std::filesystem::path> scan_output_folder(const Request& request, const Plan& plan,
                                                                    const std::vector<FinishedJob>& clips);

}  // namespace footplant::batch
