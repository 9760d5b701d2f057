#include "footplant/io/bvh/numbers.h"

#include <bit>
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

/// The eight digits of `number` as the bytes of a word. It is split into fours, those into pairs and those into digits,
/// side by side.
std::uint64_t eight_digits(std::uint64_t number) {
    const std::uint64_t fours = number / 10000 | number % 10000 << 32;
    const std::uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    const std::uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const std::uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return tens | (pairs - 10 * tens) << 8;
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
        return {.value = not_a_number, .end = end_of_non_finite(first), .is_gap = true};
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

Decimal::Decimal(double value, int decimals) : decimals_(decimals) {
    const std::int64_t scaled = in_last_decimals(value, decimals);
    is_negative_ = scaled < 0;
    size_ = static_cast<std::uint64_t>(std::abs(scaled));
    digits_ = eight_digits(size_);
}

char* Decimal::write(char* out, char mark) const {
    *out = '-';
    out += static_cast<int>(is_negative_);
    if (size_ >= 100'000'000 || decimals_ >= 8) {
        const auto unit = static_cast<std::uint64_t>(powers_of_ten[decimals_]);
        char* const whole_end = std::to_chars(out, out + exact_digits, size_ / unit).ptr;
        // A leading one keeps the zeros of the fraction, and the mark then takes its place.
        char* const end = std::to_chars(whole_end, whole_end + exact_digits, unit + size_ % unit).ptr;
        *whole_end = mark;
        return end;
    }
    const int whole = 8 - decimals_;
    const int zeros = std::min(std::countr_zero(digits_) / 8, whole - 1);
    const std::uint64_t letters = digits_ | in_each_byte('0');
    const std::array pieces = {letters >> 8 * zeros, letters >> 8 * whole};
    char* const fraction = out + whole - zeros + 1;
    char* const end = fraction + decimals_;
    std::memcpy(out, pieces.data(), sizeof(letters));
    fraction[-1] = mark;
    std::memcpy(fraction, &pieces[1], sizeof(letters));
    return end;
}

}  // namespace footplant::bvh
