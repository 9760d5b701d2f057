#include "footplant/io/bvh/numbers.h"

#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "footplant/io/limits.h"

namespace footplant::bvh {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
/// All that fit, so the last is above any std::int64_t.
constexpr auto whole_powers_of_ten = [] {
    std::array<std::uint64_t, std::numeric_limits<std::uint64_t>::digits10 + 1> powers{1};
    for (std::size_t power = 1; power < powers.size(); ++power) {
        powers[power] = 10 * powers[power - 1];
    }
    return powers;
}();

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
    auto rest = static_cast<std::uint64_t>(std::abs(scaled));
    int digits = decimals + 1;
    while (rest >= whole_powers_of_ten[digits]) {
        ++digits;
    }
    *out = '-';
    char* const first = out + static_cast<int>(scaled < 0);
    char* const end = first + digits + 1;
    char* at = end;
    const auto put_digits_from = [&](const char* start) {
        for (; at != start; rest /= 10) {
            *--at = static_cast<char>('0' + rest % 10);
        }
    };
    put_digits_from(end - decimals);
    *--at = mark;
    put_digits_from(first);
    return end;
}

}  // namespace footplant::bvh
