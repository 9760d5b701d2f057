#pragma once

#include "footplant/io/arrays/array_document.h"

namespace footplant::robot {

/// Whether the keys of `file` that begin with `clip` are those of a robot's trajectory.
[[nodiscard]] bool holds_trajectory(const arrays::ArrayFile& file, const std::string& clip = "");

/// Whether it is one array whose rows go on from a position with a quaternion. Other motion can look so by chance.
[[nodiscard]] bool looks_like_qpos(arrays::ArrayFile file);

/// Of such a file, or of a table. Throws NothingToClean if `options` have no model, and Error if the
/// file is not a motion of that.
[[nodiscard]] std::unique_ptr<Document> open_robot(arrays::Contents contents, const RobotOptions& options);

}  // namespace footplant::robot
