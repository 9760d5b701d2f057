#pragma once

#include "app/commands/batch.h"

namespace footplant::app {

/// Throws Error, before any work is done, if a depfile was asked for and could not hold the name of an input.
void check_depfile_names(const Request& request, const Plan& plan);

/// Writes the depfile if one was asked for, and then, if the run ended in `code` 0, touches the stamp.
void write_build_files(const Request& request, const Plan& plan, const std::vector<FinishedJob>& clips, ExitCode code);

}  // namespace footplant::app
