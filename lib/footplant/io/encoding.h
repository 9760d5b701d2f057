#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace footplant {

/// `text` as valid UTF-8. A byte that is not part of a valid sequence is read as Latin-1, so that names from an older
/// code page stay apart.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// Each byte as the character of that number, and back. A character past 255 keeps only its lowest byte.
[[nodiscard]] std::string utf8_from_latin1(std::string_view bytes);
[[nodiscard]] std::string latin1_from_utf8(std::string_view text);

/// A question mark for a number that is no character.
[[nodiscard]] std::string utf8_of(char32_t character);

/// The shortest text that reads back as `value`, in any locale.
[[nodiscard]] std::string number_text(double value);

/// Nothing unless the whole of `text` is a number with a decimal point, or a word for NaN or infinity.
[[nodiscard]] std::optional<double> number_from(std::string_view text);

/// `value` to the seven significant digits that reports hold. Minus zero, and noise about zero, become zero.
[[nodiscard]] double rounded_for_report(double value);

/// The text of a file as an editor saved it, in UTF-8: from UTF-8 with or without a byte-order mark, UTF-16 or Latin-1.
[[nodiscard]] std::string saved_text(std::string_view bytes);

/// Appends UTF-16 `bytes` to `text` as UTF-8, up to any half a character. Returns whether there was none.
[[nodiscard]] bool decode_utf16(std::string_view bytes, std::endian order, std::string& text);
[[nodiscard]] std::string encode_utf16(std::string_view text, std::endian order);

/// Some exporters escape nothing, so a `%` that starts no escape stands for itself.
[[nodiscard]] std::string percent_decoded(std::string_view uri);

}  // namespace footplant
