#pragma once

#include <string>
#include <string_view>

namespace footplant {

/// Whether `byte` of UTF-8 text is other than the first of its character.
[[nodiscard]] constexpr bool continues_character(char byte) {
    constexpr unsigned top_two_bits = 0xC0;
    constexpr unsigned continuation = 0x80;
    return (static_cast<unsigned char>(byte) & top_two_bits) == continuation;
}

/// `text` as valid UTF-8. A byte that is not part of a valid sequence is read as Latin-1, so that names from an older
/// code page stay apart.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// The shortest text that reads back as `value`, in any locale.
[[nodiscard]] std::string number_text(double value);

/// `value` to the seven significant digits that reports hold. Minus zero, and noise about zero, become zero.
[[nodiscard]] double rounded_for_report(double value);

/// The text of a file as an editor saved it, in UTF-8: from UTF-8 with or without a byte-order mark, UTF-16 or Latin-1.
[[nodiscard]] std::string saved_text(std::string_view bytes);

}  // namespace footplant
