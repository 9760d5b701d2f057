#include "footplant/io/bvh/source.h"

#include <array>

#include "footplant/error.h"

namespace footplant::bvh {
namespace {

constexpr char32_t high_surrogates = 0xD800;
constexpr char32_t low_surrogates = 0xDC00;
constexpr int surrogate_bits = 10;
constexpr char32_t surrogate_mask = (1U << surrogate_bits) - 1;
constexpr char32_t first_paired = 0x10000;

// UTF-8: the first byte by the number that follow it, and the six bits that each of those holds.
constexpr std::array<char32_t, 4> lead_bytes = {0x00, 0xC0, 0xE0, 0xF0};
constexpr std::array<char32_t, 3> first_code_of_longer = {0x80, 0x800, first_paired};
constexpr char32_t trail_byte = 0x80;
constexpr int trail_bits = 6;
constexpr char32_t trail_mask = (1U << trail_bits) - 1;
constexpr int byte_bits = 8;

void append_utf8(char32_t code, std::string& text) {
    int trail = 0;
    for (const char32_t first : first_code_of_longer) {
        trail += code >= first ? 1 : 0;
    }
    text += static_cast<char>(lead_bytes[trail] | (code >> (trail * trail_bits)));
    while (trail-- > 0) {
        text += static_cast<char>(trail_byte | ((code >> (trail * trail_bits)) & trail_mask));
    }
}

/// A surrogate with no partner is encoded as if it were a character, so that nothing is lost.
std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit_at = [&](std::size_t at) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << byte_bits | second : second << byte_bits | first;
    };
    std::string text;
    text.reserve(bytes.size() / 2 + byte_bits);
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit_at(at);
        if ((code & ~surrogate_mask) == high_surrogates && at + 3 < bytes.size() &&
            (unit_at(at + 2) & ~surrogate_mask) == low_surrogates) {
            at += 2;
            code = first_paired + ((code & surrogate_mask) << surrogate_bits | (unit_at(at) & surrogate_mask));
        }
        append_utf8(code, text);
    }
    return text;
}

/// Reads the character at `at` in text that `from_utf16` made, and moves past it.
char32_t take_utf8(std::string_view text, std::size_t& at) {
    char32_t code = static_cast<unsigned char>(text[at++]);
    int trail = 3;
    while (code < lead_bytes[trail]) {
        --trail;
    }
    code -= lead_bytes[trail];
    for (; trail > 0; --trail) {
        code = code << trail_bits | (static_cast<unsigned char>(text[at++]) & trail_mask);
    }
    return code;
}

std::string to_utf16(std::string_view text, bool big_endian) {
    std::string bytes;
    bytes.reserve(2 * text.size());
    const auto append_unit = [&](char32_t unit) {
        bytes += static_cast<char>(big_endian ? unit >> byte_bits : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> byte_bits);
    };
    for (std::size_t at = 0; at < text.size();) {
        const char32_t code = take_utf8(text, at);
        if (code < first_paired) {
            append_unit(code);
        } else {
            append_unit(high_surrogates | ((code - first_paired) >> surrogate_bits));
            append_unit(low_surrogates | (code & surrogate_mask));
        }
    }
    return bytes;
}

}  // namespace

Source::Source(std::string bytes, std::filesystem::path path) : path_(std::move(path)), text_(std::move(bytes)) {
    // With no byte-order mark, UTF-16 still shows in the null half of its first letter.
    const bool has_half_letter = text_.size() >= 2 && (text_[0] == '\0') != (text_[1] == '\0');
    if (text_.starts_with("\xFF\xFE") || (has_half_letter && text_[1] == '\0')) {
        encoding_ = Encoding::utf16_little;
    } else if (text_.starts_with("\xFE\xFF") || has_half_letter) {
        encoding_ = Encoding::utf16_big;
    } else {
        return;
    }
    const bool is_whole = text_.size() % 2 == 0;
    text_ = from_utf16(text_, encoding_ == Encoding::utf16_big);
    if (!is_whole) {
        fail(text_.size(), "the UTF-16 text ends in half a character: the file is cut or damaged; copy it again");
    }
}

void Source::encode(std::string_view piece, const ByteSink& sink) const {
    if (is_utf16()) {
        sink(to_utf16(piece, encoding_ == Encoding::utf16_big));
    } else {
        sink(piece);
    }
}

void Source::fail(std::size_t offset, const std::string& message) const {
    std::size_t line = 1;
    for (std::size_t at = 0; at < offset; ++at) {
        line += text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n') ? 1 : 0;
    }
    throw Error(path_.string() + ":" + std::to_string(line) + ": " + message);
}

}  // namespace footplant::bvh
