#pragma once

#include "app/batch/batch.h"

namespace footplant::app {

/// Writes the depfile if one was asked for, and then, if the run ended in `code` 0, touches the stamp.
void write_build_files(const Request& request, const Plan& plan, const std::vector<Finished>& clips, ExitCode code);

}  // namespace footplant::app
