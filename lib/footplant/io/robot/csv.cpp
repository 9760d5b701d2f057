// CSV as NumPy, pandas and spreadsheets write it.

#include "footplant/error.h"
#include "footplant/io/encoding.h"
#include "footplant/io/robot/table.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

using Cells = std::vector<std::string_view>;

/// A root's position and rotation take so many columns.
constexpr std::size_t least_columns = 7;

/// Without their quotes, and without empty ones at the end. A space stands for any run of blanks.
Cells cells_of(std::string_view line, char separator) {
    Cells cells;
    line = separator == ' ' ? trimmed(line) : line;
    for (std::size_t start = 0, at = 0; start <= line.size(); start = ++at) {
        for (bool is_quoted = false; at < line.size() && (is_quoted || line[at] != separator); ++at) {
            is_quoted = is_quoted != (line[at] == '"');
        }
        std::string_view cell = trimmed(line.substr(start, at - start));
        if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) {
            cell = trimmed(cell.substr(1, cell.size() - 2));
        }
        if (separator != ' ' || !cell.empty()) {
            cells.push_back(cell);
        }
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

/// A comma comes last but for blanks, since it may be the decimal mark.
char separator_of(std::string_view line) {
    for (const char separator : {';', '\t', ','}) {
        if (cells_of(line, separator).size() >= least_columns) {
            return separator;
        }
    }
    return ' ';
}

bool is_numeric(std::string_view cell) {
    return cell.find_first_not_of("0123456789+-.,eE") == std::string_view::npos || number_from(cell).has_value();
}

/// pandas numbers the columns that have no names.
bool numbers_columns(const Cells& cells) {
    const std::size_t index = cells.front().empty() ? 1 : 0;
    for (std::size_t i = index; i < cells.size(); ++i) {
        if (cells[i] != std::to_string(i - index)) {
            return false;
        }
    }
    return true;
}

bool is_mostly_numbers(const Cells& cells) {
    return 2 * std::ranges::count_if(cells, is_numeric) > std::ssize(cells);
}

/// A frame that begins with a spreadsheet's error, such as `#N/A`, is none.
bool is_comment(std::string_view line) {
    line = trimmed(line);
    const bool is_error = line.size() > 1 && line[1] >= 'A' && line[1] <= 'Z';
    return starts_comment(line) && !(is_error && is_mostly_numbers(cells_of(line, separator_of(line))));
}

/// Whether it is a frame, whole or not, rather than a title or a header.
bool is_frame(std::string_view line) {
    const Cells cells = cells_of(line, separator_of(line));
    return !is_comment(line) && is_mostly_numbers(cells) && !numbers_columns(cells);
}

/// Those that are not blank.
Cells lines_of(std::string_view text) {
    text.remove_prefix(text.starts_with(utf8_mark) ? utf8_mark.size() : 0);
    Cells lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, std::ranges::find_if(text, is_line_end) - text.begin());
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (trimmed(line).find_first_not_of(",; \t") != std::string_view::npos) {
            lines.push_back(line);
        }
    }
    return lines;
}

}  // namespace

Table read_csv(const TextSource& source) {
    const Cells lines = lines_of(source.text());
    const auto first = std::ranges::find_if(lines, is_frame);
    const auto is_whole = [](std::string_view line) {
        return is_frame(line) && cells_of(line, separator_of(line)).size() >= least_columns;
    };
    const auto whole = std::find_if(first, lines.end(), is_whole);
    if (whole == lines.end()) {
        throw NothingToClean(source.path().string() +
                             ": it is no robot's trajectory, which has a row of numbers for each frame: the root's "
                             "position, its rotation, and the angles");
    }
    const char separator = separator_of(*whole);
    Table table{.width = cells_of(*whole, separator).size()};
    // The header is the first line above that has many cells. NumPy writes it as a comment.
    for (auto line = lines.begin(); line != first && table.header.empty(); ++line) {
        const Cells names = cells_of(line->substr(std::min(line->find_first_not_of('#'), line->size())), separator);
        if (names.size() == table.width || (names.size() >= least_columns && separator != ' ' && !is_comment(*line))) {
            table.header = {names.begin(), names.end()};
        }
    }
    table.width = table.header.empty() ? table.width : table.header.size();
    for (auto line = first; line != lines.end(); ++line) {
        if (const Cells cells = cells_of(*line, separator); !is_comment(*line) && !cells.empty()) {
            table.add_row(cells, source);
        }
    }
    return table;
}

}  // namespace footplant::robot
