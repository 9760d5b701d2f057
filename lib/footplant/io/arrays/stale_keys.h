#pragma once

#include "footplant/error.h"
#include "footplant/io/arrays/array_file.h"

namespace footplant::arrays {

/// Names the arrays of `file` that were not read, and may be derived from the pose: those with several numbers for each
/// of `frames`, unless their keys are known to mean something else. `stale` are named too, though they were read.
/// Nothing if there are none.
[[nodiscard]] std::optional<Warning> warning_of_stale_keys(const ArrayFile& file, std::size_t frames,
                                                           const Keys& stale);

}  // namespace footplant::arrays
