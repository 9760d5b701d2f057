#pragma once

#include "app/commands/batch.h"

namespace footplant::app {

/// The results of `check` as JUnit XML: a test case per take, or per file where it has none to show.
[[nodiscard]] std::string junit_xml(const std::vector<FinishedJob>& clips);

}  // namespace footplant::app
