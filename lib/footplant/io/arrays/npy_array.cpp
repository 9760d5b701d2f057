#include "footplant/io/arrays/npy_array.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <climits>
#include <cstdint>
#include <numeric>

#include "footplant/error.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

constexpr std::size_t header_length_at = npy_magic.size() + 2;

std::uint64_t unsigned_from(std::string_view bytes, bool is_big_endian) {
    std::uint64_t value = 0;
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        value = value << CHAR_BIT | static_cast<unsigned char>(bytes[is_big_endian ? byte : bytes.size() - 1 - byte]);
    }
    return value;
}

/// What follows `key` and its colon in the header. Empty if the key is missing.
std::string_view header_field(std::string_view header, std::string_view key) {
    const std::size_t value = header.find_first_not_of(":'\" ", header.find(':', header.find(key)));
    return value == std::string_view::npos ? std::string_view() : header.substr(value);
}

/// Empty unless `file` begins as an .npy does.
std::string_view header_of(std::string_view file) {
    if (!file.starts_with(npy_magic) || file.size() < header_length_at + sizeof(std::uint32_t)) {
        return {};
    }
    const std::size_t length_size = file[npy_magic.size()] == 1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t);
    return file.substr(header_length_at + length_size,
                       unsigned_from(file.substr(header_length_at, length_size), false));
}

/// From a tuple such as "(3, 4)", or "(3L, 4L)" as Python 2 wrote it.
Shape parse_shape(std::string_view text, const std::string& name) {
    Shape shape;
    const bool is_tuple = text.starts_with('(') && text.find(')') != std::string_view::npos;
    for (text = text.substr(0, text.find(')')); is_tuple;) {
        text.remove_prefix(std::min(text.size(), text.find_first_not_of("(L, ")));
        if (text.empty()) {
            return shape;
        }
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
        if (error != std::errc() || shape.back() > limits::file_bytes || shape.size() > limits::nesting) {
            break;
        }
        text.remove_prefix(end - text.data());
    }
    throw Error(name + ": the array's header has no shape within the limits; save it again with numpy.save");
}

std::string file_of_zeros(const Shape& shape) {
    constexpr std::size_t alignment = 64;
    std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape_text(shape) + ", }";
    header.append(alignment - (header_length_at + sizeof(std::uint16_t) + header.size() + 1) % alignment, ' ');
    header += '\n';
    std::string bytes(npy_magic);
    bytes += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> CHAR_BIT)};
    return (bytes + header).append(std::reduce(shape.begin(), shape.end(), sizeof(float), std::multiplies()), '\0');
}

}  // namespace

std::string shape_text(const Shape& shape) {
    std::string text;
    for (const std::size_t extent : shape) {
        text += (text.empty() ? "" : ", ") + std::to_string(extent);
    }
    return '(' + text + ')';
}

bool holds_objects(std::string_view bytes) {
    return header_field(header_of(bytes), "descr").starts_with("|O");
}

std::optional<Shape> shape_of_floats(std::string_view start) try {
    const std::string_view header = header_of(start);
    const bool has_floats = header_field(header, "descr").find('f') == 1;
    return has_floats ? std::optional(parse_shape(header_field(header, "shape"), "")) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

NpyArray::NpyArray(const Shape& shape) : NpyArray(file_of_zeros(shape), "") {}

NpyArray::NpyArray(std::string bytes, const std::string& name) : bytes_(std::move(bytes)), name_(name) {
    const std::string_view file = bytes_;
    const std::string_view header = header_of(file);
    if (header.empty()) {
        throw Error(name + ": not a NumPy array; write it with numpy.save");
    }
    data_ = header.data() + header.size() - file.data();
    is_column_major_ = header_field(header, "fortran_order").starts_with("True");
    shape_ = parse_shape(header_field(header, "shape"), name);

    constexpr std::array<std::string_view, 12> known = {"b1", "i1", "i2", "i4", "i8", "u1",
                                                        "u2", "u4", "u8", "f2", "f4", "f8"};
    std::string_view type = header_field(header, "descr");
    type = type.substr(0, type.find_first_of("'\""));
    if (type.empty() || std::ranges::count(known, type.substr(1)) == 0) {
        throw Error(name + ": cannot read values of type " + excerpt(type) + "; save the array as float32");
    }
    is_big_endian_ = type[0] == '>';
    kind_ = type[1];
    item_size_ = type[2] - '0';
    const std::size_t present = (file.size() - data_) / item_size_;
    for (const std::size_t extent : shape_) {
        size_ = std::min(size_ * extent, present + 1);
    }
    if (size_ > present) {
        throw Error(name + ": the file is cut short after " + std::to_string(present) +
                    " values of an array of shape " + shape_text(shape_) + "; copy or save it again");
    }
}

std::size_t NpyArray::offset_of(std::size_t index) const {
    std::size_t place = is_column_major_ ? 0 : index;
    for (auto extent = shape_.rbegin(); is_column_major_ && extent != shape_.rend(); ++extent) {
        place = place * *extent + index % *extent;
        index /= *extent;
    }
    return data_ + place * item_size_;
}

double NpyArray::at(std::size_t index) const {
    const double value = stored(index);
    const auto stand_in = std::isnan(value) ? stand_ins_.find(index) : stand_ins_.end();
    return stand_in == stand_ins_.end() ? value : stand_in->second;
}

void NpyArray::fill(std::size_t index) {
    if (const auto stand_in = stand_ins_.extract(index)) {
        set(index, stand_in.mapped());
    }
}

double NpyArray::stored(std::size_t index) const {
    const std::uint64_t bits = unsigned_from({&bytes_[offset_of(index)], item_size_}, is_big_endian_);
    if (kind_ == 'i') {
        const std::size_t unused = CHAR_BIT * (sizeof bits - item_size_);
        return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    if (!is_float()) {
        return static_cast<double>(bits);
    }
    if (item_size_ == sizeof(Eigen::half)) {
        return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
    }
    return item_size_ == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                       : std::bit_cast<double>(bits);
}

void NpyArray::set(std::size_t index, double value) {
    if (const auto stand_in = stand_ins_.find(index); stand_in != stand_ins_.end()) {
        stand_in->second = value;
        return;
    }
    if (value == stored(index)) {
        return;
    }
    is_changed_ = true;
    auto bits = std::bit_cast<std::uint64_t>(value);
    if (!is_float()) {
        bits = static_cast<std::uint64_t>(std::llround(value));
    } else if (item_size_ == sizeof(Eigen::half)) {
        bits = Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(value));
    } else if (item_size_ == sizeof(float)) {
        bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    const std::size_t offset = offset_of(index);
    for (std::size_t byte = 0; byte < item_size_; ++byte) {
        bytes_[offset + (is_big_endian_ ? item_size_ - 1 - byte : byte)] = static_cast<char>(bits >> (CHAR_BIT * byte));
    }
}

}  // namespace footplant::arrays
