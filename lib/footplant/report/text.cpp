#include "footplant/report/text.h"

#include <utf8.h>

#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <iterator>

#include "footplant/io/text.h"

namespace footplant {
namespace {

using NumberBuffer = std::array<char, 32>;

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

std::string saved_text(std::string_view bytes) {
    const bool is_big_endian = bytes.starts_with("\xFE\xFF");
    if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) {
        return as_utf8(bytes.substr(bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0));
    }
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        const auto high = static_cast<unsigned char>(bytes[is_big_endian ? at : at + 1]);
        const auto low = static_cast<unsigned char>(bytes[is_big_endian ? at + 1 : at]);
        units += static_cast<char16_t>(high << CHAR_BIT | low);
    }
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        return as_utf8(bytes);  // Not UTF-16 after all: the parser that gets it will say where it fails.
    }
}

std::string number_text(double value) {
    NumberBuffer text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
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
