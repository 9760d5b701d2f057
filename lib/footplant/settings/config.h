#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "footplant/settings/settings.h"

namespace footplant {

/// The top level of a config file, or one of its [[override]] tables.
struct Rule {
    Words files;  ///< Globs. Empty for every file.
    Words takes;  ///< Globs. Empty if it is for the file as a whole.
    std::vector<Assignment> assignments;
};

struct Config {
    std::filesystem::path path;
    std::vector<Rule> rules;  ///< Later ones win.
};

/// Reads a footplant.toml. Throws Error with the file, the line and, for an unknown key, the nearest known one.
[[nodiscard]] Config read_config(const std::filesystem::path& path);

}  // namespace footplant
