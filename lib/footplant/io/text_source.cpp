#include "footplant/io/text_source.h"

#include <utility>

#include "footplant/error.h"
#include "footplant/io/encoding.h"

namespace footplant {

TextSource::TextSource(std::string bytes, std::filesystem::path path)
    : path_(std::move(path)), text_(std::move(bytes)) {
    // With no byte-order mark, UTF-16 still shows in the null half of its first letter.
    const bool has_half_letter = text_.size() >= 2 && (text_[0] == '\0') != (text_[1] == '\0');
    if (text_.starts_with("\xFF\xFE") || (has_half_letter && text_[1] == '\0')) {
        utf16_ = std::endian::little;
    } else if (text_.starts_with("\xFE\xFF") || has_half_letter) {
        utf16_ = std::endian::big;
    }
    if (utf16_ && !decode_utf16(std::exchange(text_, {}), *utf16_, text_)) {
        fail(text_.size(), "half a character in UTF-16 text: the file is cut or damaged; copy it again as binary");
    }
}

void TextSource::encode(std::string_view piece, const ByteSink& sink) const {
    sink(utf16_ ? std::string_view(encode_utf16(piece, *utf16_)) : piece);
}

void TextSource::fail(std::size_t offset, const std::string& message) const {
    std::size_t line = 1;
    for (std::size_t at = 0; at < offset; ++at) {
        line += text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n') ? 1 : 0;
    }
    throw Error(path_.string() + ":" + std::to_string(line) + ": " + message);
}

}  // namespace footplant
