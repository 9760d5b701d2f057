#include "footplant/report/preview/html.h"

#include <fstream>

namespace footplant::preview {
namespace {

// Every release must begin its pages with these very bytes, to know those of the others.
constexpr std::string_view page_start = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="footplant">
<script type="application/json" id="summary">
)";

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
    return std::string(page_start)
        .append(script_content(summary))
        .append(page_head)
        .append(assets)
        .append("<script type=\"application/json\" id=\"data\">\n")
        .append(script_content(data));
}

PageJson summary_of_page(const std::filesystem::path& path) {
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) {
        return {};
    }
    std::ifstream file(path, std::ios::binary);
    std::string text(page_start.size(), '\0');
    if (!file.read(text.data(), std::ssize(text)) || text != page_start) {
        return {};
    }
    std::getline(file, text);
    const PageJson summary = PageJson::parse(text, nullptr, false);
    return summary.is_object() ? summary : PageJson::object();
}

}  // namespace footplant::preview
