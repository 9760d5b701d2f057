#include "footplant/io/arrays/npy_file.h"

#include <charconv>

#include "footplant/error.h"
#include "footplant/io/limits.h"

namespace footplant::arrays {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t header_length_at = npy_magic.size() + 2;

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
    return file.substr(header_length_at + length_size, unsigned_from(file.substr(header_length_at, length_size)));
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

}  // namespace

std::optional<std::size_t> start_of_objects(std::string_view bytes) {
    const std::string_view header = header_of(bytes);
    return header_field(header, "descr").starts_with("|O")
               ? std::optional<std::size_t>(header.data() + header.size() - bytes.data())
               : std::nullopt;
}

std::optional<Shape> shape_of_floats(std::string_view start) try {
    const std::string_view header = header_of(start);
    const bool has_floats = header_field(header, "descr").find('f') == 1;
    return has_floats ? std::optional(parse_shape(header_field(header, "shape"), "")) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

std::vector<std::string> strings_in_npy(std::string_view file) {
    const std::string_view header = header_of(file);
    const std::string_view type = header_field(header, "descr");
    return header.empty() ? std::vector<std::string>()
                          : strings_in(file.substr(header.data() + header.size() - file.data()),
                                       type.substr(0, type.find_first_of("'\"")));
}

NdArray array_in_npy(const std::shared_ptr<Storage>& file, const std::string& name) {
    const std::string_view bytes = file->bytes;
    const std::string_view header = header_of(bytes);
    if (header.empty()) {
        throw Error(name + ": not a NumPy array; write it with numpy.save");
    }
    const Shape shape = parse_shape(header_field(header, "shape"), name);
    const std::string_view type = header_field(header, "descr");
    return {file,
            bytes.substr(header.data() + header.size() - bytes.data()),
            {value_type(type.substr(0, type.find_first_of("'\"")), name), shape,
             dense_strides(shape, header_field(header, "fortran_order").starts_with("True"))},
            name};
}

std::string npy_of_zeros(const Shape& shape) {
    constexpr std::size_t alignment = 64;
    std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape_text(shape) + ", }";
    header.append(alignment - (header_length_at + sizeof(std::uint16_t) + header.size() + 1) % alignment, ' ');
    header += '\n';
    const std::string start = std::string(npy_magic) + little_endian(1, 2) + little_endian(header.size(), 2);
    return (start + header).append(size_of(shape) * sizeof(float), '\0');
}

}  // namespace footplant::arrays
