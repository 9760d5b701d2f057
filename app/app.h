#pragma once

// The command line is a front end to the jobs of lib/footplant/batch, and speaks in their names.

#include "footplant/batch/request.h"

namespace footplant::app {

using namespace batch;

}  // namespace footplant::app
