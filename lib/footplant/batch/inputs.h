#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "footplant/batch/request.h"

namespace footplant::batch {

struct Input {
    std::filesystem::path path;  ///< As the user would spell it.
    std::filesystem::path name;  ///< Its place within OUT.
    bool is_named = false;       ///< It was given directly, not found in a folder.
    std::string problem;         ///< Set if this is a folder that could not be searched.
};

struct Inputs {
    std::vector<Input> clips;                    ///< Sorted by name.
    std::vector<std::filesystem::path> folders;  ///< All that were searched.
};

/// The clips that `request` names, directly, in folders or through --files-from. In a folder it passes over names
/// that begin with a dot, and over OUT. It takes a table only if that `has_robot`, and
/// among clips, an array likewise. Throws Error if there are none.
[[nodiscard]] Inputs find_inputs(const Request& request, const std::function<bool(const Input&)>& has_robot);

/// The names in `folder`, sorted, but for those that begin with a dot. An empty path is the working folder.
[[nodiscard]] std::vector<std::string> files_in(const std::filesystem::path& folder);

/// Every file under `folder`, by its path from there, sorted. It does not enter folders whose names begin with a dot,
/// nor those that it cannot read.
[[nodiscard]] std::vector<std::string> files_under(const std::filesystem::path& folder);

}  // namespace footplant::batch
