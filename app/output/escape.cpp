#include "app/output/escape.h"

#include <fmt/format.h>

#include <algorithm>

#include "footplant/io/encoding.h"

namespace footplant::app {

std::string escaped(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements) {
    std::string result;
    for (const char& letter : text) {
        const auto* listed = std::find_if(replacements.begin(), replacements.end(),
                                          [&](const auto& replacement) { return replacement.first == letter; });
        result += listed == replacements.end() ? std::string_view(&letter, 1) : listed->second;
    }
    return result;
}

std::string printable(std::string_view text) {
    // The second block of control characters, U+0080 to U+009F, takes two bytes in UTF-8.
    constexpr char second_block_lead = '\xC2';
    constexpr unsigned char second_block_end = 0xA0;
    std::string shown;
    for (const char letter : as_utf8(text)) {
        const auto code = static_cast<unsigned char>(letter);
        const bool in_second_block = shown.ends_with(second_block_lead) && code < second_block_end;
        if (in_second_block) {
            shown.pop_back();
        }
        if (in_second_block || code < ' ' || letter == '\x7F') {
            shown += fmt::format("\\x{:02x}", code);
        } else {
            shown += letter;
        }
    }
    return shown;
}

}  // namespace footplant::app
