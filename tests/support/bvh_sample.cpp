#include "support/bvh_sample.h"

#include <algorithm>
#include <stdexcept>

#include "footplant/io/text.h"

namespace footplant::test {
namespace {

using Text = const std::string&;

constexpr std::string_view sample = R"(HIERARCHY
ROOT Hips
{
  OFFSET 0.0 90.0 0.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Spine
  {
    OFFSET 0.0 10.0 0.0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0.0 50.0 0.0
    }
  }
  JOINT Thigh
  {
    OFFSET 9.0 -2.0 0.0
    CHANNELS 3 Zrotation Yrotation Xrotation
    JOINT Shin
    {
      OFFSET 0.0 -42.0 0.0
      CHANNELS 3 Yrotation Xrotation Zrotation
      JOINT Foot
      {
        OFFSET 0.0 -40.0 0.0
        CHANNELS 3 Zrotation Xrotation Yrotation
        End Site
        {
          OFFSET 0.0 -6.0 14.0
        }
      }
    }
  }
}

MOTION
Frames: 5
Frame Time: 0.0333333

0.50 90.25 0.00 0.00 0.00 0.00 7.77 0.00 0.00 0.00 0.00 0.00 0.00 90.00 0.00 0.00 0.00 0.00
1.25 89.50 4.00 -2.50 3.00 10.00 7.77 1.50 -3.00 2.00 -1.00 -25.00 0.50 30.00 -0.75 1.00 -12.00 2.00
1.75 88.75 8.00 -1.50 4.00 20.00 7.77 2.50 -2.00 3.00 -0.50 -15.00 0.25 45.00 -0.50 2.00 -6.00 3.00
-0.25 89.00 12.00 0.50 5.00 170.00 7.77 3.50 -1.00 4.00 0.50 5.00 -0.25 20.00 0.50 3.00 8.00 -4.00
-1.50 90.00 16.00 2.50 6.00 -175.00 7.77 4.50 1.00 5.00 1.00 22.00 -0.50 5.00 0.75 4.00 16.00 -5.00
)";

/// Replaces only among the rows.
std::string in_rows(Text text, std::string_view old, std::string_view replacement) {
    const std::size_t rows = text.find('\n', text.find("Time:"));
    return text.substr(0, rows) + replaced(text.substr(rows), old, replacement);
}

std::string utf16(Text text, bool big_endian) {
    std::u16string units = u"\uFEFF";
    for (const char letter : text) {
        units += letter == 'S' && units.ends_with(u"JOINT ") ? u"\u00DC\u8DB3\U0001F9B6" : u"";
        units += static_cast<char16_t>(letter);
    }
    std::string bytes;
    for (const char16_t unit : units) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8);
    }
    return bytes;
}

std::string in_lower_case(Text text) {
    std::string lower = text;
    std::transform(lower.begin(), lower.end(), lower.begin(), lower_case);
    return lower;
}

std::string braces_on_title_lines(Text text) {
    std::string joined = text;
    for (std::size_t brace = joined.find('{'); brace != std::string::npos; brace = joined.find('{', brace + 1)) {
        const std::size_t title_end = joined.rfind('\n', brace);
        joined.replace(title_end, brace - title_end, 1, ' ');
        brace = title_end + 1;
    }
    return joined;
}

}  // namespace

std::string bvh_sample() {
    return std::string(sample);
}

const std::vector<BvhForm>& bvh_forms() {
    static const std::vector<BvhForm> forms = {
        {"CRLF", [](Text text) { return replaced(text, "\n", "\r\n"); }},
        {"CR", [](Text text) { return replaced(text, "\n", "\r"); }},
        {"CRLF converted twice", [](Text text) { return replaced(text, "\n", "\r\r\n"); }},
        {"mixed line ends", [](Text text) { return replaced(replaced(text, "0\n", "0\r\n"), "}\n", "}\r"); }},
        {"tabs", [](Text text) { return in_rows(replaced(text, "  ", "\t"), " ", "\t"); }},
        {"padded columns", [](Text text) { return in_rows(in_rows(text, " ", "   "), "\n", " \n "); }},
        {"byte-order mark", [](Text text) { return std::string(utf8_mark) + text; }},
        {"blank lines", [](Text text) { return replaced(text, "\n", "\n \n").insert(0, 1, '\n'); }},
        {"comment lines", [](Text text) { return "# Take 1, {v2}\n" + replaced(text, "\n", "\n// 1.5, 2\n"); }},
        {"comments after rows", [](Text text) { return in_rows(text, "\n", " # note\n"); }},
        {"no final newline", [](Text text) { return text.substr(0, text.size() - 1); }},
        {"DOS end-of-file mark", [](Text text) { return text + "\x1A"; }},
        {"null padding", [](Text text) { return text + std::string(3, '\0'); }},
        {"UTF-16", [](Text text) { return utf16(replaced(text, "\n", "\r\n"), false); }},
        {"big-endian UTF-16", [](Text text) { return utf16(text, true); }},
        {"UTF-16 with no mark", [](Text text) { return utf16(text, false).substr(2); }},
        {"names in Latin-1", [](Text text) { return replaced(text, "Foot", "Fu\xDF"); }},
        {"lower case", in_lower_case},
        {"brace on the title line", braces_on_title_lines},
        {"brace against the name", [](Text text) { return replaced(braces_on_title_lines(text), " {", "{"); }},
        {"End site", [](Text text) { return replaced(text, "End Site", "End site"); }},
        {"named End Site", [](Text text) { return replaced(text, "End Site", "End Site #name: Head"); }},
        {"odd names", [](Text text) { return replaced(replaced(text, "Thigh", "rig:Bip01 L.{1}"), "Shin", "End"); }},
        {"duplicate names", [](Text text) { return replaced(text, "Spine", "Shin"); }},
        {"tight colons", [](Text text) { return replaced(text, ": ", ":"); }},
        {"loose colons", [](Text text) { return replaced(text, ": ", " :\t"); }},
        {"exponents", [](Text text) { return in_rows(in_rows(text, " 0.50 ", " 5e-1 "), " 20.00 ", " 2.0E+001 "); }},
        {"leading signs and points", [](Text text) { return in_rows(in_rows(text, " 0.5", " .5"), " 3.", " +3."); }},
        {"whole numbers", [](Text text) { return in_rows(in_rows(text, ".00 ", " "), ".00\n", ".\n"); }},
        {"long numbers", [](Text text) { return in_rows(text, ".50 ", ".500000000000000000000001 "); }},
        {"decimal commas", [](Text text) { return replaced(text, ".", ","); }},
        {"decimal commas in the rows only", [](Text text) { return in_rows(text, ".", ","); }},
        {"numbers joined at a minus", [](Text text) { return in_rows(text, " -", "-"); }},
        {"wrapped rows", [](Text text) { return in_rows(text, " 7.77 ", "\n7.77\n"); }},
        {"all rows on one line", [](Text text) { return in_rows(text, "0\n", "0 "); }},
        {"angles past 360", [](Text text) { return in_rows(in_rows(text, " 45.00", " 765.00"), "-175.00", "545.00"); }},
        {"one row more than declared", [](Text text) { return replaced(text, "Frames: 5", "Frames: 4"); }},
    };
    return forms;
}

std::string replaced(std::string text, std::string_view old, std::string_view replacement) {
    std::size_t at = text.find(old);
    if (at == std::string::npos) {
        throw std::logic_error("the text has no " + excerpt(old));
    }
    for (; at != std::string::npos; at = text.find(old, at + replacement.size())) {
        text.replace(at, old.size(), replacement);
    }
    return text;
}

}  // namespace footplant::test
