#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace footplant::batch {

/// Gives every spelling of a path the same text, at the cost of one look at the disk per file.
class PathResolver {
public:
    /// Where `path` itself is, even if a link stands there.
    [[nodiscard]] std::string location_of(const std::filesystem::path& path);
    /// The file that is read through `path`.
    [[nodiscard]] std::string target_of(const std::filesystem::path& path);

private:
    std::unordered_map<std::string, std::filesystem::path> folders_;
};

}  // namespace footplant::batch
