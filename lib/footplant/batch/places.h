#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace footplant::batch {

/// Gives every spelling of a path the same text, at the cost of one look at the disk per file.
class PlaceResolver {
public:
    /// The place itself, even if a link stands there.
    [[nodiscard]] std::string place_of(const std::filesystem::path& path);
    /// The file that is read through `path`.
    [[nodiscard]] std::string source_of(const std::filesystem::path& path);

private:
    std::unordered_map<std::string, std::filesystem::path> folders_;
};

}  // namespace footplant::batch
