#pragma once

// The style, markup and script of each page. cmake/embed_pages.cmake makes them from data/preview.

#include <string_view>

namespace footplant::preview {

extern const std::string_view clip_assets;
extern const std::string_view index_assets;

}  // namespace footplant::preview
