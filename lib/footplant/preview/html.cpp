#include "footplant/preview/html.h"

#include <fstream>

#include "footplant/report/wording.h"

namespace footplant::preview {
namespace {

constexpr std::string_view page_start = "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n";
// Every release must have these near the top of its pages, to know those of the others.
constexpr std::string_view page_mark = R"(<meta name="generator" content="footplant">)";
constexpr std::string_view summary_tag = R"(<script type="application/json" id="summary">)";
constexpr std::size_t top_of_page = 256;

constexpr std::string_view page_head = R"(<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>footplant</title>
)";

/// `json` on one line, and the end of its script element. With no "<" in it, no name can end the element early.
std::string script_content(const PageJson& json) {
    std::string text;
    for (const char letter : json.dump()) {
        if (letter == '<') {
            text += "\\u003c";
        } else {
            text += letter;
        }
    }
    return text + "\n</script>\n";
}

}  // namespace

std::string page_html(const PageJson& summary, std::string_view assets, const PageJson& data) {
    PageJson words;
    for (const auto& [code, text] : outcome_words) {
        words[std::string(code)] = text;
    }
    return std::string(page_start)
        .append(page_mark)
        .append(summary_tag)
        .append("\n")
        .append(script_content(summary))
        .append(page_head)
        .append("<script type=\"application/json\" id=\"outcome-words\">\n")
        .append(script_content(words))
        .append(assets)
        .append("<script type=\"application/json\" id=\"data\">\n")
        .append(script_content(data));
}

PageJson summary_of_page(const std::filesystem::path& path) {
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) {
        return {};
    }
    std::ifstream file(path, std::ios::binary);
    std::string text(top_of_page, '\0');
    file.read(text.data(), std::ssize(text));
    if (text.find(page_mark) == std::string::npos) {
        return {};
    }
    // Line by line, since version control may have changed the line ends.
    file.clear();
    file.seekg(0);
    while (std::getline(file, text) && text.find(summary_tag) == std::string::npos) {
    }
    std::getline(file, text);
    const PageJson summary = PageJson::parse(text, nullptr, false);
    return summary.is_object() ? summary : PageJson::object();
}

}  // namespace footplant::preview
