#pragma once

#include <bit>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "footplant/io/files.h"

namespace footplant {

/// The text of a file that is to be written back as it came. UTF-16 is held as UTF-8; any other encoding is held as it
/// came.
class TextSource {
public:
    TextSource(std::string bytes, std::filesystem::path path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// A null character follows it.
    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] bool is_utf16() const { return utf16_.has_value(); }

    /// Gives `sink` a piece of text, of whole characters, in the encoding of the file.
    void encode(std::string_view piece, const ByteSink& sink) const;

    /// Throws Error with the file's name and the line of the byte at `offset` in the text.
    [[noreturn]] void fail(std::size_t offset, const std::string& message) const;

private:
    std::filesystem::path path_;
    std::string text_;
    std::optional<std::endian> utf16_;
};

[[nodiscard]] constexpr bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

/// White space, and the end-of-file mark of DOS.
[[nodiscard]] constexpr bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\x1A';
}

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

[[nodiscard]] constexpr bool starts_comment(std::string_view text) {
    return text.starts_with('#') || text.starts_with("//");
}

}  // namespace footplant
