#pragma once

// Numbers as BVH files spell them: with an exponent, a leading `+` or `.`, a decimal comma, or as a C library's word
// for NaN or infinity. Text is read up to the first character that cannot belong, so it must end in a null character.

#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "footplant/io/text.h"

namespace footplant::bvh {

struct Number {
    double value = 0;           ///< NaN if it is not finite or is beyond `limits::magnitude`.
    const char* end = nullptr;  ///< Null if there is no number here.
    char mark = '\0';           ///< Its decimal point or comma, if it has one.
    int decimals = 0;           ///< Digits after the mark.
};

[[nodiscard]] Number scan_number(const char* text);

inline constexpr int most_decimals = 9;
inline constexpr std::array<double, most_decimals + 1> powers_of_ten = {1e0, 1e1, 1e2, 1e3, 1e4,
                                                                        1e5, 1e6, 1e7, 1e8, 1e9};

/// Up to seven digits, taken from the text in one load, since a loop would stumble on each change of length.
struct DigitRun {
    static constexpr int word_size = 8;
    static constexpr std::uint64_t zeros = 0x3030'3030'3030'3030;

    explicit DigitRun(const char* text) {
        std::uint64_t word = 0;
        std::memcpy(&word, text, word_size);
        word ^= zeros;
        // Adding 0x76 to a byte sets its top bit unless it is a digit. The last byte is taken to be none.
        const std::uint64_t others = ((word + 0x7676'7676'7676'7676) | word | 1ULL << 63) & 0x8080'8080'8080'8080;
        count = std::countr_zero(others) / CHAR_BIT;
        // Right-align the digits, then join neighbours into pairs, fours and the eight.
        word = word << CHAR_BIT << (word_size - 1 - count) * CHAR_BIT;
        word = (word * (10 << 8 | 1)) >> 8 & 0x00FF'00FF'00FF'00FF;
        word = (word * (100 << 16 | 1)) >> 16 & 0x0000'FFFF'0000'FFFF;
        value = static_cast<std::int32_t>((word * (10'000ULL << 32 | 1)) >> 32);
    }

    int count;
    std::int32_t value;
};

/// The same as `scan_number(text).value`, and faster. There must be a number at `text`, which ends before `end`.
[[nodiscard]] inline double value_at(const char* text, const char* end) {
    if (std::endian::native != std::endian::little || end - text <= 2 * DigitRun::word_size) {
        return scan_number(text).value;
    }
    const int minus = static_cast<int>(*text == '-');
    const DigitRun whole(text + minus);
    const char* const mark = text + minus + whole.count;
    const char* const after_mark = mark + static_cast<int>((*mark | ('.' ^ ',')) == '.');
    const DigitRun fraction(after_mark);
    if (after_mark[fraction.count] > ' ' || is_digit(*mark)) {
        return scan_number(text).value;
    }
    // Fourteen digits are exact in a double, so the one division rounds as the C library does.
    const double scale = powers_of_ten[fraction.count];
    return (1 - 2 * minus) * (whole.value * scale + fraction.value) / scale;
}

/// The end of the number at `text`.
[[nodiscard]] inline const char* end_of_number(const char* text) {
    const char* at = text + 1;
    while (is_digit(*at) || *at == '.') {
        ++at;
    }
    return *at > ' ' ? scan_number(text).end : at;
}

/// Room for any number that `write_number` writes.
inline constexpr std::size_t longest_number = 24;

/// `value` in units of its last decimal. It must be within `limits::magnitude`.
[[nodiscard]] inline std::int64_t in_last_decimals(double value, int decimals) {
    const double scaled = value * powers_of_ten[decimals];
    return static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
}

/// Writes `value` with 1 to `most_decimals` decimals, and returns the end of what it wrote.
char* write_number(char* out, double value, int decimals, char mark);

}  // namespace footplant::bvh
