#pragma once

// GLB, the binary container of glTF: a header, a chunk of JSON, and perhaps a chunk that is the first buffer.

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "footplant/io/files.h"

namespace footplant::gltf {

static_assert(std::endian::native == std::endian::little, "glTF data is read and written as it lies in memory");

template <typename Value>
[[nodiscard]] Value load(const char* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// The zero bytes that bring `size` up to a multiple of four, where chunks and floats must start.
[[nodiscard]] constexpr std::size_t padding_after(std::size_t size) {
    return (4 - size % 4) % 4;
}

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
    std::string_view others;  ///< The chunks of extensions, with their headers.
};

[[nodiscard]] constexpr bool is_glb(std::string_view bytes) {
    return bytes.starts_with("glTF");
}

/// Throws Error, naming `file`, if the container is damaged.
[[nodiscard]] Chunks split_glb(std::string_view bytes, const std::string& file);

/// Writes a container. If it has a binary chunk, `appended` is added to that at the next multiple of four.
void write_glb(const Chunks& chunks, std::string_view appended, const ByteSink& sink);

/// Whether binary data looks as if each line feed in it had been turned into CR LF.
[[nodiscard]] bool has_dos_line_ends(std::string_view bytes);

inline constexpr std::string_view text_mode_advice =
    "damaged by a text-mode transfer; copy it again as binary (in Git, mark it -text in .gitattributes)";

}  // namespace footplant::gltf
