#pragma once

// Release 0.2 had left and right exchanged on the KIT-ML skeleton. Labels that name no joints, such as an array, do not
// say which release they were made for, so on that skeleton their sides are checked against the motion.

#include <functional>
#include <string>

#include "footplant/io/document.h"
#include "footplant/options.h"

namespace footplant::batch {

/// What the labels of a take come from, to name in messages. Empty if it has none, or if they name their joints.
using JointlessSource = std::function<std::string(const TakeResult&)>;

/// Calls `run` with `options`. On a KIT-ML array whose legs are not given, labels that clearly fit the opposite feet
/// are first exchanged, with a warning. Throws Error if it is not clear which feet they fit.
[[nodiscard]] Result run_with_checked_sides(const Document& document, Options options, const JointlessSource& source_of,
                                            const std::function<Result(const Options&)>& run);

}  // namespace footplant::batch
