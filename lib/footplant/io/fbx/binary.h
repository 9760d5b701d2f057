#pragma once

// The binary syntax.

#include <bit>
#include <cstring>

#include "footplant/io/fbx/tree.h"

namespace footplant::fbx::binary {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in the file");

inline constexpr std::string_view signature = "Kaydara FBX Binary";
/// What stands before the version. The last byte says little-endian.
inline constexpr std::string_view header{"Kaydara FBX Binary  \0\x1A\0", 23};
/// A footer is an id, padding to a multiple of `footer_alignment`, and a tail that ends in `end_mark`.
inline constexpr std::size_t footer_id_size = 16;
inline constexpr std::size_t footer_alignment = 16;
inline constexpr std::size_t footer_tail_size = 144;
inline constexpr std::string_view end_mark = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
/// Parts an object's name from its class.
inline constexpr std::string_view name_separator{"\0\1", 2};

/// The size of each of the three numbers that begin a record: its end, its count of values and their size.
[[nodiscard]] constexpr std::size_t offset_size(int version) {
    constexpr int first_wide_version = 7500;
    return version >= first_wide_version ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
}

/// Those three numbers and the length of the name. A terminator is this many zeros.
[[nodiscard]] constexpr std::size_t record_header_size(int version) {
    return 3 * offset_size(version) + 1;
}

/// The size of an array's elements, or zero if `code` is not that of an array.
[[nodiscard]] std::size_t element_size(char code);

template <typename Number>
[[nodiscard]] Number load(const char* bytes) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

/// The version in the header. Throws Error if the header is damaged.
[[nodiscard]] int read_version(const Tree& tree);

/// Fills `tree.nodes`. The footer begins at the end of node 0.
void read_nodes(Tree& tree);

/// The value at `offset`, which is moved past it and stays within `end`.
[[nodiscard]] Value read_value(const Tree& tree, std::size_t& offset, std::size_t end);

}  // namespace footplant::fbx::binary
