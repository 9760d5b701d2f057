#include "app/output/table.h"

#include <algorithm>

#include "app/output/escape.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant::app {
namespace {

std::size_t width_of(const std::string& cell) {
    return cell.size() - std::count_if(cell.begin(), cell.end(), continues_character);
}

}  // namespace

std::string table_text(std::vector<Row> rows, std::string_view alignments, std::string_view indent) {
    // A longer cell pushes its own row out of line, rather than widen them all.
    constexpr std::size_t widest_column = 64;
    std::vector<std::size_t> widths(alignments.size());
    for (Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::clamp(width_of(row[column]), widths[column], widest_column);
        }
    }
    std::string text;
    for (const Row& row : rows) {
        text += indent;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - std::min(widths[column], width_of(row[column])), ' ');
            text += alignments[column] == '<' ? row[column] + padding : padding + row[column];
            text += "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

}  // namespace footplant::app
