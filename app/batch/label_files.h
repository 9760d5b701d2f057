#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "footplant/io/document.h"
#include "footplant/options.h"

namespace footplant::app {

/// Where one clip's labels are.
struct LabelFiles {
    std::filesystem::path folder;              ///< Set if they were looked for in a folder.
    std::vector<std::filesystem::path> paths;  ///< A report, an array, or an array per take. Empty if there are none.
    bool is_per_take = false;
};

/// Finds the labels of each clip, and lists each folder of them once.
class LabelFinder {
public:
    /// `contacts` is the setting, and `name` is the clip's path within OUT. Throws Error if `contacts` is not there.
    [[nodiscard]] LabelFiles labels_for(const std::filesystem::path& contacts, const std::filesystem::path& name);

private:
    std::map<std::filesystem::path, std::vector<std::string>> listings_;
};

/// How the name of the array of `take` ends: ".npy" in a file of one take, else as in ".Walk.npy".
[[nodiscard]] std::string npy_ending(const std::vector<TakeInfo>& takes, const TakeResult& take);

/// Calls `run` with `options` and the labels in `files`, and checks that they fitted what it found.
[[nodiscard]] Result run_with_labels(const LabelFiles& files, const Document& document, Options options,
                                     const std::function<Result(const Options&)>& run);

}  // namespace footplant::app
