#pragma once

#include <functional>
#include <map>
#include <span>

#include "footplant/io/fbx/tree.h"

namespace footplant::fbx {

/// Gives the children that a record keeps.
using KeptChildren = std::function<std::vector<NodeId>(NodeId parent)>;
/// By record, the elements of its one array as they are once inflated.
using InflatedArrays = std::map<NodeId, std::span<const std::byte>>;

/// A file in the syntax of `tree` with some of its records, each with its own values. It takes time for those alone.
/// The arrays of `inflated` are stored that way, which spares the file's reader from inflating them again.
[[nodiscard]] std::string extract(const Tree& tree, const KeptChildren& kept, const InflatedArrays& inflated);

}  // namespace footplant::fbx
