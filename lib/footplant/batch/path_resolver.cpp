#include "footplant/batch/path_resolver.h"

#include "footplant/io/platform.h"

namespace footplant::batch {

namespace fs = std::filesystem;

std::string PathResolver::location_of(const fs::path& path) {
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string());
    if (is_new) {
        folder->second = real_path(path.parent_path());
    }
    return comparable_name(folder->second / path.filename());
}

std::string PathResolver::target_of(const fs::path& path) {
    std::error_code absent;
    return fs::is_symlink(path, absent) ? comparable_name(real_path(path)) : location_of(path);
}

}  // namespace footplant::batch
