#pragma once

// Which foot of a clip a stored report means. A foot's name depends on which other legs were found, and so on the
// release and the settings. Its joints do not.

#include <optional>
#include <string>
#include <vector>

#include "footplant/result.h"

namespace footplant {

/// The names of its hip, knee, ankle and any toe, as a report has them.
[[nodiscard]] std::vector<std::string> joint_names(const FootResult& foot);

/// The index of the one of `feet` that has the most of `joints`. Nothing if none has two of them, as on another
/// skeleton, or if several have equally many.
[[nodiscard]] std::optional<std::size_t> foot_with_joints(const std::vector<std::string>& joints,
                                                          const std::vector<FootResult>& feet);

}  // namespace footplant
