#pragma once

// Numbers as BVH files spell them: with an exponent, a leading `+` or `.`, a decimal comma, or as a C library's word
// for NaN or infinity. Text is read up to the first character that cannot belong, so it must end in a null character.

#include <array>
#include <bit>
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
    bool is_gap = false;        ///< It is a word for NaN or infinity.
};

[[nodiscard]] Number scan_number(const char* text);

/// As many digits as a double holds exactly.
inline constexpr int exact_digits = 15;
inline constexpr std::array<double, exact_digits + 1> powers_of_ten = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

// `value_at` and `end_of_number` take eight characters at once, as the bytes of a word, because a processor cannot
// predict where a loop over digits ends.
static_assert(std::endian::native == std::endian::little);

[[nodiscard]] constexpr std::uint64_t in_each_byte(unsigned char byte) {
    return byte * std::uint64_t{0x0101010101010101};
}

[[nodiscard]] inline std::uint64_t word_at(const char* text) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof(word));
    return word;
}

/// `scan_number(text).value`, with a short cut for plain decimals. There must be a number at `text`. Nothing past `end`
/// is read.
[[nodiscard]] inline double value_at(const char* text, const char* end) {
    struct Digits {
        int size;
        std::uint64_t value;
    };
    const auto digits_at = [](const char* first) {
        std::uint64_t word = word_at(first) ^ in_each_byte('0');
        const int size = std::countr_zero((word + in_each_byte(0x80 - 10)) & in_each_byte(0x80)) / 8;
        // Digits are joined into pairs, those into fours, and those into one number.
        word = word << (32 - 4 * size) << (32 - 4 * size);
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        return Digits{size, (word * 10000 + (word >> 32)) & 0xFFFFFFFF};
    };
    if (constexpr std::ptrdiff_t longest = 19; end - text >= longest) {
        const bool is_negative = *text == '-';
        const char* at = text + static_cast<int>(is_negative);
        const Digits whole = digits_at(at);
        at += whole.size;
        const bool has_mark = *at == '.' || *at == ',';
        const Digits fraction = has_mark ? digits_at(++at) : Digits{};
        at += fraction.size;
        if (*at <= ' ' && whole.size + fraction.size <= exact_digits) {
            const auto exact = [](std::uint64_t number) {
                return static_cast<double>(static_cast<std::int64_t>(number));
            };
            const double unit = powers_of_ten[fraction.size];
            return std::copysign((exact(whole.value) * unit + exact(fraction.value)) / unit,
                                 -static_cast<int>(is_negative));
        }
    }
    return scan_number(text).value;
}

/// `scan_number(text).end`, with a short cut for a number that ends in a blank. Nothing past `end` is read.
[[nodiscard]] inline const char* end_of_number(const char* text, const char* end) {
    for (const char* at = text + 1; end - at >= 8; at += 8) {
        if (const std::uint64_t before_point = (word_at(at) - in_each_byte('.')) & in_each_byte(0x80)) {
            at += std::countr_zero(before_point) / 8;
            return *at <= ' ' ? at : scan_number(text).end;
        }
    }
    return scan_number(text).end;
}

inline constexpr int most_decimals = 9;
/// Room for any number that a Decimal writes, and the bytes after it that it may overwrite.
inline constexpr std::size_t longest_number = 32;

/// `value` in units of its last decimal. It must be within `limits::magnitude`.
[[nodiscard]] inline std::int64_t in_last_decimals(double value, int decimals) {
    const double scaled = value * powers_of_ten[decimals];
    return static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
}

/// A value with 1 to `most_decimals` decimals. Finding its digits takes long and writing them does not, so a processor
/// does best if those of many values are found first.
class Decimal {
public:
    Decimal(double value, int decimals);

    [[nodiscard]] bool is_negative() const { return is_negative_; }
    /// Returns the end of what it wrote.
    char* write(char* out, char mark) const;

private:
    bool is_negative_ = false;
    int decimals_ = 1;
    std::uint64_t size_ = 0;    ///< In units of the last decimal.
    std::uint64_t digits_ = 0;  ///< Of that, as the bytes of a word, if it has no more than eight.
};

}  // namespace footplant::bvh
