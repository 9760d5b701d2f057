#include "footplant/io/bvh/source.h"

#include <utf8.h>

#include <bit>
#include <cstring>
#include <iterator>

#include "footplant/error.h"

namespace footplant::bvh {
namespace {

/// Turns the units of a file into those of this machine, or back.
void match_byte_order(std::u16string& units, bool is_big_endian) {
    constexpr int half_unit = 8;
    if (is_big_endian != (std::endian::native == std::endian::big)) {
        for (char16_t& unit : units) {
            unit = std::rotl<std::uint16_t>(unit, half_unit);
        }
    }
}

}  // namespace

Source::Source(std::string bytes, std::filesystem::path path) : path_(std::move(path)), text_(std::move(bytes)) {
    // With no byte-order mark, UTF-16 still shows in the null half of its first letter.
    const bool has_half_letter = text_.size() >= 2 && (text_[0] == '\0') != (text_[1] == '\0');
    if (text_.starts_with("\xFF\xFE") || (has_half_letter && text_[1] == '\0')) {
        encoding_ = Encoding::utf16_little;
    } else if (text_.starts_with("\xFE\xFF") || has_half_letter) {
        encoding_ = Encoding::utf16_big;
    } else {
        return;
    }
    bool is_whole = text_.size() % 2 == 0;
    std::u16string units(text_.size() / 2, u'\0');
    std::memcpy(units.data(), text_.data(), 2 * units.size());
    match_byte_order(units, encoding_ == Encoding::utf16_big);
    text_.clear();
    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text_));
    } catch (const utf8::exception&) {
        is_whole = false;
    }
    if (!is_whole) {
        fail(text_.size(), "half a character in UTF-16 text: the file is cut or damaged; copy it again as binary");
    }
}

void Source::encode(std::string_view piece, const ByteSink& sink) const {
    if (!is_utf16()) {
        sink(piece);
        return;
    }
    std::u16string units;
    utf8::utf8to16(piece.begin(), piece.end(), std::back_inserter(units));
    match_byte_order(units, encoding_ == Encoding::utf16_big);
    sink({static_cast<const char*>(static_cast<const void*>(units.data())), 2 * units.size()});
}

void Source::fail(std::size_t offset, const std::string& message) const {
    std::size_t line = 1;
    for (std::size_t at = 0; at < offset; ++at) {
        line += text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n') ? 1 : 0;
    }
    throw Error(path_.string() + ":" + std::to_string(line) + ": " + message);
}

}  // namespace footplant::bvh
