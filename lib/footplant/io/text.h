#pragma once

// Helpers for the text in files, none of which depends on the locale.

#include <algorithm>
#include <string>
#include <string_view>

#include "footplant/core/motion/text.h"

namespace footplant {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
/// How the small text file begins that Git LFS leaves in place of one that was not fetched.
inline constexpr std::string_view git_lfs_mark = "version https://git-lfs";

[[nodiscard]] constexpr bool same_but_for_case(std::string_view first, std::string_view second) {
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [](char one, char other) { return lower_case(one) == lower_case(other); });
}

[[nodiscard]] constexpr bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Whether `byte` of UTF-8 text is other than the first of its character: those begin with the bits 10.
[[nodiscard]] constexpr bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/// A piece of a file for a message: in quotes, cut short, and with control characters replaced.
[[nodiscard]] inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest_character = 4;
    constexpr std::size_t shown_bytes = 60;
    std::size_t longest = shown_bytes;
    while (longest < std::min(text.size(), shown_bytes + longest_character) && continues_character(text[longest])) {
        ++longest;
    }
    std::string shown(text.substr(0, longest));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' ' || letter == '\x7F'; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace footplant
