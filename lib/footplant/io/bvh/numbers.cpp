#include "footplant/io/bvh/numbers.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "footplant/io/limits.h"

namespace footplant::bvh {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

const char* skip_digits(const char* text) {
    while (is_digit(*text)) {
        ++text;
    }
    return text;
}

const char* skip_sign(const char* text) {
    return *text == '-' || *text == '+' ? text + 1 : text;
}

/// The end of a word for NaN or infinity at `text`, or null. Those with a `#` are from older Microsoft libraries.
const char* end_of_non_finite(const char* text) {
    for (const std::string_view word : {"nan(ind)", "nan(snan)", "nan", "infinity", "inf", "1.#qnan", "1.#snan",
                                        "1.#ind", "1.#inf", "1,#qnan", "1,#ind", "1,#inf"}) {
        std::size_t same = 0;
        while (same < word.size() && lower_case(text[same]) == word[same]) {
            ++same;
        }
        if (same == word.size()) {
            return word.starts_with('1') ? skip_digits(text + same) : text + same;
        }
    }
    return nullptr;
}

/// The value of unsigned digits with a decimal point and perhaps an exponent.
double size_of(std::string_view digits) {
    double size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc{}) {
        const bool is_tiny = digits.find('-') != std::string_view::npos || digits.starts_with("0.");
        return is_tiny ? 0 : not_a_number;
    }
    return size <= limits::magnitude ? size : not_a_number;
}

/// The eight digits of `number`, one to a byte with the first lowest: split into fours, then pairs, then digits.
std::uint64_t spread_digits(std::uint64_t number) {
    const std::uint64_t fours = number / 10'000 | number % 10'000 << 32;
    const std::uint64_t hundreds = (fours * 10'486) >> 20 & 0x0000'007F'0000'007F;  // 10486 / 2^20 stands for 1 / 100.
    const std::uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const std::uint64_t tens = (pairs * 103) >> 10 & 0x000F'000F'000F'000F;  // 103 / 2^10 stands for 1 / 10.
    return tens | (pairs - 10 * tens) << 8;
}

/// Writes the `count` digits that start at place `first` of eight, and some rubbish after them.
char* write_digits(char* out, std::uint64_t digits, int first, int count) {
    const std::uint64_t letters = (digits | DigitRun::zeros) >> first * CHAR_BIT;
    std::memcpy(out, &letters, sizeof letters);
    return out + count;
}

}  // namespace

Number scan_number(const char* text) {
    const char* const first = skip_sign(text);
    const char* at = skip_digits(first);
    const bool has_whole = at != first;
    Number number;
    if (*at == '.' || *at == ',') {
        number.mark = *at;
        const char* const fraction = at + 1;
        at = skip_digits(fraction);
        number.decimals = static_cast<int>(at - fraction);
    }
    if (number.decimals == 0 && (!has_whole || *at == '#')) {
        return {not_a_number, end_of_non_finite(first)};
    }
    if (lower_case(*at) == 'e' && is_digit(*skip_sign(at + 1))) {
        at = skip_digits(skip_sign(at + 1));
    }
    number.end = at;
    if (number.mark == ',') {
        std::string digits(first, at);
        digits[digits.find(',')] = '.';
        number.value = size_of(digits);
    } else {
        number.value = size_of({first, at});
    }
    number.value *= *text == '-' ? -1 : 1;
    return number;
}

char* write_number(char* out, double value, int decimals, char mark) {
    const std::int64_t scaled = in_last_decimals(value, decimals);
    constexpr int places = DigitRun::word_size;
    const auto size = static_cast<std::uint64_t>(std::abs(scaled));
    if (std::endian::native != std::endian::little || decimals >= places ||
        size >= static_cast<std::uint64_t>(powers_of_ten[places])) {
        char* const end = std::to_chars(out, out + longest_number, value, std::chars_format::fixed, decimals).ptr;
        end[-decimals - 1] = mark;
        return end;
    }
    *out = '-';
    out += static_cast<int>(scaled < 0);
    const std::uint64_t digits = spread_digits(size);
    const int first_decimal = places - decimals;
    const int first = std::min(std::countr_zero(digits) / CHAR_BIT, first_decimal - 1);
    out = write_digits(out, digits, first, first_decimal - first);
    *out++ = mark;
    return write_digits(out, digits, first_decimal, decimals);
}

}  // namespace footplant::bvh
