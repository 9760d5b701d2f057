#include "footplant/io/robot/table.h"

#include <bit>
#include <charconv>

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

using arrays::Keys;
using arrays::NdArray;

bool is_json(std::string_view text) {
    return trimmed(text.substr(text.starts_with(utf8_mark) ? utf8_mark.size() : 0)).starts_with('{');
}

class TableContainer : public arrays::Container {
public:
    TableContainer(std::string bytes, const std::filesystem::path& path)
        : source_(std::move(bytes), path),
          table_(is_json(source_.text()) ? read_frames_json(source_) : read_csv(source_)),
          values_(table_.values) {}

    [[nodiscard]] Keys keys() const override {
        Keys keys = {table_.key, header_key};
        if (table_.fps > 0) {
            keys.emplace_back("fps");
        }
        std::ranges::sort(keys);
        return keys;
    }

    [[nodiscard]] std::optional<arrays::Shape> shape_of_floats(const std::string& key) override {
        return key == table_.key ? std::optional(shape()) : std::nullopt;
    }

    [[nodiscard]] NdArray read(const std::string& key) override {
        if (key != table_.key) {
            return {{table_.fps}, {}, source_.path().string()};
        }
        return {values_.data(),
                {{.is_big_endian = std::endian::native == std::endian::big}, shape(), arrays::dense_strides(shape())},
                source_.path().string()};
    }

    [[nodiscard]] Keys texts(const std::string& key) override { return key == header_key ? table_.header : Keys(); }

    [[nodiscard]] std::string bytes() const override {
        const std::string_view text = source_.text();
        std::string patched;
        const char* copied = text.data();
        for (std::size_t cell = 0; cell < values_.size(); ++cell) {
            if (values_[cell] != table_.values[cell] && !std::isnan(table_.values[cell])) {
                patched.append(copied, table_.cells[cell].data()).append(text_of(values_[cell]));
                copied = table_.cells[cell].data() + table_.cells[cell].size();
            }
        }
        std::string bytes;
        source_.encode(patched.append(copied, text.data() + text.size()), [&](std::string_view all) { bytes = all; });
        return bytes;
    }

private:
    [[nodiscard]] arrays::Shape shape() const { return {values_.size() / table_.width, table_.width}; }

    [[nodiscard]] std::string text_of(double value) const {
        constexpr int decimals = 8;
        std::array<char, std::numeric_limits<double>::max_exponent10 + 2 * decimals> digits;
        std::string text(
            digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, decimals).ptr);
        std::ranges::replace(text, '.', table_.decimal_mark);
        return text;
    }

    TextSource source_;
    Table table_;
    std::vector<double> values_;  ///< As they are now.
};

}  // namespace

void Table::add_row(const std::vector<std::string_view>& row, const TextSource& source) {
    const auto fail = [&](std::string_view cell, const std::string& message) {
        source.fail(cell.data() - source.text().data(), message);
    };
    if (row.size() != width) {
        fail(row.back(), std::to_string(row.size()) + " values in this row, but the " +
                             (header.empty() ? "first" : "header") + " has " + std::to_string(width) +
                             "; complete it, or remove it");
    }
    for (std::size_t column = 0; column < width; ++column) {
        const std::string_view cell = row[column];
        std::optional<double> value = number_from(cell);
        if (!value && cell.find(',') != std::string_view::npos) {
            std::string pointed(cell);
            std::ranges::replace(pointed, ',', '.');
            value = number_from(pointed);
            decimal_mark = value ? ',' : decimal_mark;
        }
        const bool is_usable = value && arrays::is_valid_number(*value);
        const bool is_text = !header.empty() && (values.size() < width ? !value : std::isnan(values[column]));
        if (is_text == is_usable) {
            const std::string_view bad = is_text ? cells[column] : cell;
            fail(bad, "column " + std::to_string(column + 1) + " has " + excerpt(bad) +
                          ", which is not a usable number; fill it in, or remove the row");
        }
        cells.push_back(cell);
        values.push_back(is_text ? not_measured : value.value_or(0));
    }
}

std::shared_ptr<arrays::Container> open_table(std::string bytes, const std::filesystem::path& path) {
    return std::make_shared<TableContainer>(std::move(bytes), path);
}

}  // namespace footplant::robot
