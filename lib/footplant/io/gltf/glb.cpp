#include "footplant/io/gltf/glb.h"

#include <array>
#include <cstdint>

#include "footplant/error.h"

namespace footplant::gltf {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t word = 4;
constexpr std::size_t header_size = 3 * word;        // Magic, version, length.
constexpr std::size_t chunk_header_size = 2 * word;  // Length, type.
constexpr std::uint32_t version = 2;
constexpr std::string_view json_type = "JSON";
constexpr std::string_view binary_type = "BIN\0"sv;

void check_header(std::string_view bytes, const std::string& file) {
    const std::string size = std::to_string(bytes.size());
    if (bytes.size() < header_size) {
        throw Error(file + ": byte " + size + ": the file ends within its header: it is cut short; copy it again");
    }
    if (const auto found = load<std::uint32_t>(bytes.data() + word); found != version) {
        throw Error(file + ": byte 4: GLB version " + std::to_string(found) + " is not read; export it as glTF 2.0");
    }
    const auto length = load<std::uint32_t>(bytes.data() + 2 * word);
    if (length == bytes.size()) {
        return;
    }
    std::string cause = length > bytes.size() ? "cut short, or " : "padded, or ";
    if (has_dos_line_ends(bytes)) {
        cause.clear();
    }
    throw Error(file + ": byte 8: the header says " + std::to_string(length) + " bytes, but the file has " + size +
                ": it is " + cause + std::string(text_mode_advice));
}

/// The data of the chunk at `at`, if there is one of this `type`. Moves past it.
std::optional<std::string_view> take_chunk(std::string_view bytes, std::size_t& at, std::string_view type,
                                           const std::string& file) {
    if (bytes.size() - at < chunk_header_size || bytes.substr(at + word, word) != type) {
        return std::nullopt;
    }
    const std::size_t length = load<std::uint32_t>(bytes.data() + at);
    if (length > bytes.size() - at - chunk_header_size) {
        throw Error(file + ": byte " + std::to_string(at) + ": a chunk runs past the end of the file; export it again");
    }
    at += chunk_header_size + length;
    return bytes.substr(at - length, length);
}

void write_word(std::size_t value, const ByteSink& sink) {
    const auto bytes = std::bit_cast<std::array<char, word>>(static_cast<std::uint32_t>(value));
    sink({bytes.data(), bytes.size()});
}

}  // namespace

Chunks split_glb(std::string_view bytes, const std::string& file) {
    check_header(bytes, file);
    std::size_t at = header_size;
    const std::optional<std::string_view> json = take_chunk(bytes, at, json_type, file);
    if (!json) {
        throw Error(file + ": byte 12: the first chunk is not JSON; export it again");
    }
    const std::optional<std::string_view> binary = take_chunk(bytes, at, binary_type, file);
    return {json->substr(0, json->find_last_not_of(" \0"sv) + 1), binary, bytes.substr(at)};
}

void write_glb(const Chunks& chunks, std::string_view appended, const ByteSink& sink) {
    const std::string json_padding(padding_after(chunks.json.size()), ' ');
    const std::size_t json_size = chunks.json.size() + json_padding.size();
    const std::string_view binary = chunks.binary.value_or("");
    const std::string binary_padding(padding_after(binary.size()), '\0');
    const std::size_t binary_size = binary.size() + binary_padding.size() + appended.size();

    sink("glTF");
    write_word(version, sink);
    write_word(header_size + chunk_header_size + json_size + (chunks.binary ? chunk_header_size + binary_size : 0) +
                   chunks.others.size(),
               sink);
    write_word(json_size, sink);
    sink(json_type);
    sink(chunks.json);
    sink(json_padding);
    if (chunks.binary) {
        write_word(binary_size, sink);
        sink(binary_type);
        sink(binary);
        sink(binary_padding);
        sink(appended);
    }
    sink(chunks.others);
}

bool has_dos_line_ends(std::string_view bytes) {
    std::size_t at = bytes.find('\n');
    if (at == std::string_view::npos) {
        return false;
    }
    while (at != std::string_view::npos && at > 0 && bytes[at - 1] == '\r') {
        at = bytes.find('\n', at + 1);
    }
    return at == std::string_view::npos;
}

}  // namespace footplant::gltf
