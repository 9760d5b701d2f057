#include "footplant/io/encoding.h"

#include <utf8.h>

#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>
#include <iterator>

#include "footplant/io/text.h"

namespace footplant {
namespace {

using NumberBuffer = std::array<char, 32>;

/// Turns the units of a file into those of this machine, or back.
void match_byte_order(std::u16string& units, std::endian order) {
    for (char16_t& unit : units) {
        unit = std::rotl<std::uint16_t>(unit, order == std::endian::native ? 0 : CHAR_BIT);
    }
}

}  // namespace

std::string as_utf8(std::string_view text) {
    std::string valid;
    for (auto rest = text.begin(); rest != text.end();) {
        const auto invalid = utf8::find_invalid(rest, text.end());
        valid.append(rest, invalid);
        rest = invalid;
        if (rest != text.end()) {
            utf8::append(static_cast<unsigned char>(*rest++), std::back_inserter(valid));
        }
    }
    return valid;
}

std::string utf8_from_latin1(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        utf8::append(static_cast<unsigned char>(byte), std::back_inserter(text));
    }
    return text;
}

std::string utf8_of(char32_t character) try {
    std::string text;
    utf8::append(character, std::back_inserter(text));
    return text;
} catch (const utf8::exception&) {
    return "?";
}

std::string latin1_from_utf8(std::string_view text) {
    const std::string valid = as_utf8(text);
    std::string bytes;
    for (auto rest = valid.begin(); rest != valid.end();) {
        bytes += static_cast<char>(utf8::next(rest, valid.end()));
    }
    return bytes;
}

std::string saved_text(std::string_view bytes) {
    const bool is_big_endian = bytes.starts_with("\xFE\xFF");
    if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) {
        return as_utf8(bytes.substr(bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0));
    }
    // If it is not UTF-16 after all, the parser that gets it will say where it fails.
    std::string text;
    const std::string_view units = bytes.substr(2, bytes.size() / 2 * 2 - 2);
    return decode_utf16(units, is_big_endian ? std::endian::big : std::endian::little, text) ? text : as_utf8(bytes);
}

bool decode_utf16(std::string_view bytes, std::endian order, std::string& text) {
    std::u16string units(bytes.size() / 2, u'\0');
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    match_byte_order(units, order);
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::exception&) {
        return false;
    }
    return bytes.size() % 2 == 0;
}

std::string encode_utf16(std::string_view text, std::endian order) {
    std::u16string units = utf8::utf8to16(text);
    match_byte_order(units, order);
    return {reinterpret_cast<const char*>(units.data()), 2 * units.size()};
}

std::string percent_decoded(std::string_view uri) {
    constexpr int hexadecimal = 16;
    std::string decoded;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const char* const digits = uri.data() + at + 1;
        unsigned char code = 0;
        if (uri[at] == '%' && at + 2 < uri.size() &&
            std::from_chars(digits, digits + 2, code, hexadecimal).ptr == digits + 2) {
            decoded += static_cast<char>(code);
            at += 2;
        } else {
            decoded += uri[at];
        }
    }
    return decoded;
}

std::string number_text(double value) {
    NumberBuffer text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::optional<double> number_from(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

double rounded_for_report(double value) {
    constexpr int digits = 7;
    constexpr double noise = 1e-9;
    if (std::abs(value) < noise) {
        return 0;
    }
    NumberBuffer text{};
    const auto written =
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, digits);
    std::from_chars(text.data(), written.ptr, value);
    return value;
}

}  // namespace footplant
