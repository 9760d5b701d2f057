#pragma once

// Rows of numbers in a text file, as a container of arrays. A cell that is not changed keeps its text.

#include "footplant/io/arrays/container.h"
#include "footplant/io/text_source.h"

namespace footplant::robot {

inline constexpr const char* csv_key = "table";
inline constexpr const char* json_key = "Frames";
/// The texts of a CSV's header.
inline constexpr const char* header_key = "columns";

struct Table {
    const char* key = csv_key;
    std::size_t width = 0;
    std::vector<std::string_view> cells;  ///< Row by row, within the text of the file.
    std::vector<double> values;           ///< Theirs. NaN for a cell that is text.
    arrays::Keys header;
    char decimal_mark = '.';
    double fps = 0;  ///< Zero if it states none.

    /// Throws Error, with the line, for a row of another width, and for what is not a usable number in a column that
    /// has any. Without a header, every column must.
    void add_row(const std::vector<std::string_view>& row, const TextSource& source);
};

// These throw NothingToClean for a text that is no such table, and Error for one that is damaged.
[[nodiscard]] Table read_csv(const TextSource& source);
[[nodiscard]] Table read_frames_json(const TextSource& source);

/// CSV or JSON, by its content.
[[nodiscard]] std::shared_ptr<arrays::Container> open_table(std::string bytes, const std::filesystem::path& path);

}  // namespace footplant::robot
