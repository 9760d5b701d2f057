#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace footplant::app {

using Row = std::vector<std::string>;

/// Lines up `rows`, with their cells made printable. `alignments` has a '<' or a '>' for each column.
[[nodiscard]] std::string table_text(std::vector<Row> rows, std::string_view alignments, std::string_view indent = "");

}  // namespace footplant::app
