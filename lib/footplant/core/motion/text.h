#pragma once

// What is done alike to names of joints, flags and keys. None of it depends on the locale.

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace footplant {

[[nodiscard]] constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

[[nodiscard]] inline std::string in_lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), lower_case);
    return text;
}

/// The fewest letters to insert, delete or replace to turn one word into the other, letter case aside.
/// It is written out because the core depends on Eigen alone.
[[nodiscard]] inline std::size_t edit_distance(std::string_view one, std::string_view other) {
    std::vector<std::size_t> row(other.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : one) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t replaced = diagonal + (lower_case(letter) == lower_case(other[at - 1]) ? 0 : 1);
            diagonal = row[at];
            row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace footplant
