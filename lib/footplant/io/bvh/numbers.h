#pragma once

// Numbers as BVH files spell them: with an exponent, a leading `+` or `.`, a decimal comma, or as a C library's word
// for NaN or infinity. Text is read up to the first character that cannot belong, so it must end in a null character.

#include <array>
#include <cstdint>

#include "footplant/io/text.h"

namespace footplant::bvh {

struct Number {
    double value = 0;           ///< NaN if it is not finite or is beyond `limits::magnitude`.
    const char* end = nullptr;  ///< Null if there is no number here.
    char mark = '\0';           ///< Its decimal point or comma, if it has one.
    int decimals = 0;           ///< Digits after the mark.
};

[[nodiscard]] Number scan_number(const char* text);

/// As many digits as a double holds exactly.
inline constexpr int exact_digits = 15;
inline constexpr std::array<double, exact_digits + 1> powers_of_ten = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/// `scan_number(text).value`, with a short cut for plain decimals. There must be a number at `text`.
[[nodiscard]] inline double value_at(const char* text) {
    constexpr std::ptrdiff_t safe_whole_digits = 9;  // Too few to pass `limits::magnitude`.
    constexpr std::array<double, 2> signs = {1, -1};
    const bool negative = *text == '-';
    const char* const first = text + static_cast<int>(negative);
    const char* at = first;
    std::uint64_t digits = 0;
    const auto take_digits = [&] {
        const char* const start = at;
        for (; is_digit(*at); ++at) {
            digits = digits * 10 + static_cast<unsigned>(*at - '0');
        }
        return at - start;
    };
    const std::ptrdiff_t whole = take_digits();
    std::ptrdiff_t decimals = 0;
    if (*at == '.' || *at == ',') {
        ++at;
        decimals = take_digits();
    }
    if (*at > ' ' || whole > safe_whole_digits || whole + decimals > exact_digits) {
        return scan_number(text).value;
    }
    return signs[static_cast<int>(negative)] * static_cast<double>(static_cast<std::int64_t>(digits)) /
           powers_of_ten[decimals];
}

/// The end of the number at `text`.
[[nodiscard]] inline const char* end_of_number(const char* text) {
    const char* at = text + 1;
    while (is_digit(*at) || *at == '.') {
        ++at;
    }
    return *at > ' ' ? scan_number(text).end : at;
}

inline constexpr int most_decimals = 9;
/// Room for any number that `write_number` writes.
inline constexpr std::size_t longest_number = 24;

/// `value` in units of its last decimal. It must be within `limits::magnitude`.
[[nodiscard]] inline std::int64_t in_last_decimals(double value, int decimals) {
    const double scaled = value * powers_of_ten[decimals];
    return static_cast<std::int64_t>(scaled + (scaled < 0 ? -0.5 : 0.5));
}

/// Writes `value` with 1 to `most_decimals` decimals, and returns the end of what it wrote.
char* write_number(char* out, double value, int decimals, char mark);

}  // namespace footplant::bvh
