#include "footplant/io/gltf/uri.h"

#include <array>
#include <cstdint>

#include "footplant/io/encoding.h"
#include "footplant/io/platform.h"
#include "footplant/io/text.h"

namespace footplant::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view base64_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr int letter_bits = 6;
constexpr int byte_bits = 8;

/// By letter. Negative for one that is not base64.
constexpr auto base64_values = [] {
    std::array<std::int16_t, 1U << byte_bits> values{};
    values.fill(-1);
    for (std::size_t value = 0; value < base64_letters.size(); ++value) {
        values[static_cast<unsigned char>(base64_letters[value])] = static_cast<std::int16_t>(value);
    }
    return values;
}();

bool leads_out(const fs::path& relative) {
    return relative.empty() || relative.has_root_path() || *relative.begin() == "..";
}

}  // namespace

bool is_data_uri(std::string_view uri) {
    constexpr std::string_view scheme = "data:";
    return same_but_for_case(uri.substr(0, scheme.size()), scheme);
}

std::optional<std::string> decode_data_uri(std::string_view uri) {
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    uri = uri.substr(start + marker.size());
    uri = uri.substr(0, uri.find_last_not_of('=') + 1);
    std::string bytes;
    bytes.reserve(uri.size() * letter_bits / byte_bits);
    unsigned pending = 0;
    int pending_bits = 0;
    for (const char letter : uri) {
        const int value = base64_values[static_cast<unsigned char>(letter)];
        if (value < 0) {
            return std::nullopt;
        }
        pending = pending << letter_bits | static_cast<unsigned>(value);
        pending_bits += letter_bits;
        if (pending_bits >= byte_bits) {
            pending_bits -= byte_bits;
            bytes += static_cast<char>(pending >> pending_bits);
        }
    }
    return bytes;
}

std::string encode_data_uri(std::string_view bytes) {
    std::string letters;
    unsigned pending = 0;
    int pending_bits = 0;
    for (const char byte : bytes) {
        pending = pending << byte_bits | static_cast<unsigned char>(byte);
        for (pending_bits += byte_bits; pending_bits >= letter_bits; pending_bits -= letter_bits) {
            letters += base64_letters[(pending >> (pending_bits - letter_bits)) % base64_letters.size()];
        }
    }
    if (pending_bits > 0) {
        letters += base64_letters[(pending << (letter_bits - pending_bits)) % base64_letters.size()];
    }
    letters.append((4 - letters.size() % 4) % 4, '=');
    return "data:application/octet-stream;base64," + letters;
}

std::optional<fs::path> path_within(const fs::path& folder, std::string_view uri) {
    std::string name = percent_decoded(uri);
    std::replace(name.begin(), name.end(), '\\', '/');
    // A colon before the first slash marks a scheme or a drive.
    if (name.find(':') < name.find('/') || name.find('\0') != std::string::npos) {
        return std::nullopt;
    }
    fs::path relative = fs::path(name).lexically_normal();
    if (leads_out(relative)) {
        return std::nullopt;
    }
    if (leads_out(real_path(folder / relative).lexically_relative(real_path(folder / ".")))) {
        return std::nullopt;
    }
    return relative;
}

}  // namespace footplant::gltf
