#pragma once

#include <string_view>

namespace footplant {

/// Whether `name` matches `pattern`, where `*` is any text and `?` any one character. ASCII letters match in any case.
[[nodiscard]] bool matches_name(std::string_view pattern, std::string_view name);

/// Whether a relative `path`, or a folder that it is in, matches `pattern`, by the rules of .gitignore: `**` is any
/// number of folders, and a pattern with no slash before its end matches at any depth.
[[nodiscard]] bool matches_path(std::string_view pattern, std::string_view path);

}  // namespace footplant
