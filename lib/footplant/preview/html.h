#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace footplant::preview {

/// data/preview/types.d.ts describes all that the pages are given.
using PageJson = nlohmann::ordered_json;

/// A whole page. `summary` stands near its top, where `summary_of_page` finds it without reading the rest.
[[nodiscard]] std::string page_html(const PageJson& summary, std::string_view assets, const PageJson& data);

/// Null if the file cannot be read, or is no page of ours.
[[nodiscard]] PageJson summary_of_page(const std::filesystem::path& path);

}  // namespace footplant::preview
