#pragma once

// The ASCII syntax.

#include "footplant/io/fbx/tree.h"

namespace footplant::fbx::ascii {

/// Parts an object's class from its name.
inline constexpr std::string_view name_separator = "::";
/// Stands for a quotation mark within text.
inline constexpr std::string_view quote_entity = "&quot;";

/// Fills `tree.nodes`. An array, braces included, is one value of its node.
void read_nodes(Tree& tree);

/// The next value from `offset` on, which is moved past it. It is of no kind if there is none before `end`.
[[nodiscard]] Value read_value(const Tree& tree, std::size_t& offset, std::size_t end);

}  // namespace footplant::fbx::ascii
