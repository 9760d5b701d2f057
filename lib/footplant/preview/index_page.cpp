#include <map>

#include "footplant/io/encoding.h"
#include "footplant/preview/assets.h"
#include "footplant/preview/html.h"
#include "footplant/preview/preview.h"

namespace footplant {
namespace {

namespace fs = std::filesystem;
using preview::PageJson;

/// A relative URL. It escapes bytes, so that it also reaches a file whose name is not UTF-8.
std::string link_to(std::string_view path) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._/";
    std::string link;
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        if (plain.find(letter) != std::string_view::npos) {
            link += letter;
        } else {
            link += {'%', digits[byte / digits.size()], digits[byte % digits.size()]};
        }
    }
    return link;
}

/// By name.
using IndexRows = std::map<std::string, PageJson>;

void add_pages(const fs::path& folder, const std::vector<std::string>& files, IndexRows& rows) {
    for (const std::string& file : files) {
        const std::string clip = file.ends_with(page_suffix) ? file.substr(0, file.size() - page_suffix.size()) : "";
        if (!has_input_extension(clip)) {
            continue;
        }
        if (PageJson row = preview::summary_of_page(folder / file); row.contains("status")) {
            row["name"] = as_utf8(clip);
            row["link"] = link_to(file);
            rows[as_utf8(clip)] = std::move(row);
        }
    }
}

void add_missing(const std::vector<MissingPage>& missing, IndexRows& rows) {
    for (const MissingPage& page : missing) {
        const std::string name = as_utf8(page.clip);
        rows[name] = {{"name", name}, {"status", page.status}, {"message", as_utf8(page.message)}};
    }
}

std::vector<MissingPage> missing_from(const PageJson& index) {
    std::vector<MissingPage> missing;
    try {
        for (const PageJson& row : index.at("clips")) {
            if (!row.contains("link")) {
                missing.push_back({row.at("name"), row.at("status"), row.at("message")});
            }
        }
    } catch (const PageJson::exception&) {
        return {};  // A damaged index is no index.
    }
    return missing;
}

}  // namespace

void write_index_page(const fs::path& folder, const std::vector<std::string>& files,
                      const std::vector<MissingPage>& missing,
                      const std::function<bool(const std::string& clip)>& is_covered) {
    const fs::path path = folder / "index.html";
    const PageJson earlier = preview::summary_of_page(path);
    if (std::error_code absent; earlier.is_null() && fs::file_size(path, absent) > 0 && !absent) {
        throw Error(path.string() + ": is not a page that footplant wrote; move it away, or choose another -o");
    }
    std::vector<MissingPage> still_missing = missing_from(earlier);
    std::erase_if(still_missing, [&](const MissingPage& page) { return is_covered(page.clip); });

    IndexRows rows;
    add_pages(folder, files, rows);
    add_missing(still_missing, rows);
    add_missing(missing, rows);
    PageJson index;
    PageJson& clips = index["clips"] = PageJson::array();
    for (auto& [name, row] : rows) {
        clips.push_back(std::move(row));
    }
    const std::string html = preview::page_html(index, preview::index_assets, {});
    if (earlier.is_null() || read_file(path) != html) {
        write_file(path, html);
    }
}

}  // namespace footplant
