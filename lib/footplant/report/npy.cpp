#include "footplant/report/npy.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "footplant/report/contact_signal.h"

namespace footplant {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t npy_version_size = 2;
constexpr int npy_byte_bits = 8;

void append_little_endian(std::string& bytes, std::size_t value, std::size_t size) {
    for (std::size_t byte = 0; byte < size; ++byte) {
        bytes += static_cast<char>(value >> (npy_byte_bits * byte));
    }
}

std::uint64_t unsigned_from(std::string_view bytes, bool is_big_endian) {
    std::uint64_t value = 0;
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        value =
            value << npy_byte_bits | static_cast<unsigned char>(bytes[is_big_endian ? byte : bytes.size() - 1 - byte]);
    }
    return value;
}

/// What follows `key` and its colon in the header, which is a Python dictionary. Empty if the key is missing.
std::string_view npy_header_field(std::string_view header, std::string_view key) {
    const std::size_t value = header.find_first_not_of(":'\"( ", header.find(':', header.find(key)));
    return value == std::string_view::npos ? std::string_view() : header.substr(value);
}

/// A view of the numbers in a NumPy file.
class NpyArray {
public:
    NpyArray(std::string_view bytes, const std::string& name) {
        const std::size_t length_at = npy_magic.size() + npy_version_size;
        if (!bytes.starts_with(npy_magic) || bytes.size() < length_at + sizeof(std::uint32_t)) {
            throw Error(name + ": not a NumPy array; write it with numpy.save");
        }
        const std::size_t length_size = bytes[npy_magic.size()] == 1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t);
        const std::string_view header =
            bytes.substr(length_at + length_size, unsigned_from(bytes.substr(length_at, length_size), false));
        data_ = bytes.substr(length_at + length_size + header.size());
        is_column_major_ = npy_header_field(header, "fortran_order").starts_with("True");
        read_shape(npy_header_field(header, "shape"));
        read_type(npy_header_field(header, "descr"), name);
    }

    [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
    [[nodiscard]] std::size_t stored_values() const { return data_.size() / item_size_; }

    /// For an array of two dimensions whose values are all stored.
    [[nodiscard]] double at(std::size_t row, std::size_t column) const {
        const std::size_t index = is_column_major_ ? column * shape_[0] + row : row * shape_[1] + column;
        const std::uint64_t bits = unsigned_from(data_.substr(index * item_size_, item_size_), is_big_endian_);
        if (!is_float_) {
            return static_cast<double>(bits);
        }
        return item_size_ == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                           : std::bit_cast<double>(bits);
    }

private:
    void read_shape(std::string_view text) {
        text = text.substr(0, text.find(')'));
        for (std::size_t extent = 0;
             std::from_chars(text.data(), text.data() + text.size(), extent).ec == std::errc();) {
            shape_.push_back(extent);
            text.remove_prefix(std::min(text.size(), text.find_first_not_of(", ", text.find(','))));
        }
    }

    void read_type(std::string_view text, const std::string& name) {
        constexpr std::array<std::string_view, 11> known = {"b1", "i1", "i2", "i4", "i8", "u1",
                                                            "u2", "u4", "u8", "f4", "f8"};
        text = text.substr(0, text.find_first_of("'\""));
        if (text.empty() || std::find(known.begin(), known.end(), text.substr(1)) == known.end()) {
            throw Error(name + ": cannot read values of type '" + std::string(text) + "'; save the array as float32");
        }
        is_big_endian_ = text[0] == '>';
        is_float_ = text[1] == 'f';
        item_size_ = text[2] - '0';
    }

    std::string_view data_;
    std::vector<std::size_t> shape_;
    std::size_t item_size_ = 1;
    bool is_float_ = false;
    bool is_big_endian_ = false;
    bool is_column_major_ = false;
};

std::string npy_shape_text(const std::vector<std::size_t>& shape) {
    std::string text;
    for (const std::size_t extent : shape) {
        text += (text.empty() ? "" : ", ") + std::to_string(extent);
    }
    return '(' + text + ')';
}

std::vector<FrameRange> still_ranges(const NpyArray& array, std::size_t column, const std::string& name) {
    constexpr double still_from = 0.5;
    std::vector<FrameRange> ranges;
    for (int frame = 0; frame < static_cast<int>(array.shape()[0]); ++frame) {
        const double value = array.at(frame, column);
        if (std::isnan(value) || value < 0 || value > 1) {
            throw Error(name + ": the value at [" + std::to_string(frame) + ", " + std::to_string(column) +
                        "] is not from 0 to 1; labels are 1 where a point is still and 0 elsewhere");
        }
        if (value < still_from) {
            continue;
        }
        if (ranges.empty() || ranges.back().end != frame) {
            ranges.push_back({frame, frame});
        }
        ++ranges.back().end;
    }
    return ranges;
}

}  // namespace

std::string contacts_npy(const TakeResult& take) {
    std::vector<std::vector<float>> columns;
    for (const FootResult& foot : take.feet) {
        columns.push_back(contact_signal(foot.heel, take.frames));
        columns.push_back(contact_signal(foot.toe, take.frames));
    }
    std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " +
                         npy_shape_text({static_cast<std::size_t>(take.frames), columns.size()}) + ", }";
    constexpr std::size_t alignment = 64;
    const std::size_t unpadded = npy_magic.size() + npy_version_size + sizeof(std::uint16_t) + header.size() + 1;
    header.append(alignment - unpadded % alignment, ' ');
    header += '\n';

    std::string bytes(npy_magic);
    append_little_endian(bytes, 1, npy_version_size);
    append_little_endian(bytes, header.size(), sizeof(std::uint16_t));
    bytes += header;
    for (int frame = 0; frame < take.frames; ++frame) {
        for (const std::vector<float>& column : columns) {
            append_little_endian(bytes, std::bit_cast<std::uint32_t>(column[frame]), sizeof(float));
        }
    }
    return bytes;
}

std::vector<FootLabels> labels_from_npy(std::string_view bytes, const std::string& name, const TakeResult& take) {
    const NpyArray array(bytes, name);
    const std::vector<std::size_t> wanted = {static_cast<std::size_t>(take.frames), 2 * take.feet.size()};
    if (array.shape() != wanted) {
        throw Error(name + ": the array has shape " + npy_shape_text(array.shape()) + ", but take \"" + take.name +
                    "\" needs " + npy_shape_text(wanted) + ": a row per frame, and heel and toe columns per foot");
    }
    if (array.stored_values() < wanted[0] * wanted[1]) {
        throw Error(name + ": the file is cut short after " + std::to_string(array.stored_values()) +
                    " values; save it again");
    }
    std::vector<FootLabels> labels(take.feet.size());
    for (std::size_t foot = 0; foot < labels.size(); ++foot) {
        labels[foot].heel = still_ranges(array, 2 * foot, name);
        labels[foot].toe = still_ranges(array, 2 * foot + 1, name);
    }
    return labels;
}

}  // namespace footplant
