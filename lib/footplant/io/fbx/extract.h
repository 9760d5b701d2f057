#pragma once

#include <functional>

#include "footplant/io/fbx/tree.h"

namespace footplant::fbx {

/// A file in the syntax of `tree` with some of its records, each with its own values. `kept` gives the children that
/// a record keeps. It takes time for those alone.
[[nodiscard]] std::string extract(const Tree& tree, const std::function<std::vector<NodeId>(NodeId parent)>& kept);

}  // namespace footplant::fbx
