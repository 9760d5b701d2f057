#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "footplant/batch/inputs.h"
#include "footplant/batch/saved_names.h"
#include "footplant/io/document.h"
#include "footplant/options.h"
#include "footplant/report/labels.h"
#include "footplant/report/names.h"

namespace footplant::batch {

/// Where one clip's labels are.
struct LabelFiles {
    std::filesystem::path folder;              ///< Set if they were looked for in a folder.
    std::vector<std::filesystem::path> paths;  ///< A report, an array, or an array per take. Empty if there are none.
    bool is_per_take = false;
    /// Beside the clip. For the takes that it lists, it goes before all else. More than one is an error.
    std::vector<std::filesystem::path> corrections;
};

/// Finds the labels of each clip, and lists each folder of them once.
class LabelFinder {
public:
    /// `contacts` is the setting. Throws Error if it is not there.
    [[nodiscard]] LabelFiles labels_for(const std::filesystem::path& contacts, const Input& clip);

private:
    [[nodiscard]] LabelFiles given_labels(const std::filesystem::path& contacts, const Input& clip);

    SavedLabels corrections_{corrections_mark};
    SavedLabels saved_reports_{".contacts"};
    std::map<std::filesystem::path, std::vector<std::string>> listings_;
};

/// How the name of each take's array ends: ".npy" in a file of one take, else as in ".Walk.npy".
class NpyEndings {
public:
    explicit NpyEndings(const std::vector<TakeInfo>& takes);

    [[nodiscard]] std::string of(const TakeResult& take) const;

private:
    bool has_several_takes_;
    std::map<std::string, int> namesakes_;  ///< The takes whose names give each ending, in lower case.
};

/// Nothing if the clip has none.
[[nodiscard]] std::optional<ReportLabels> read_corrections(const LabelFiles& files, const Document& document);

/// Calls `run` with `options` and the labels in `files`, and checks that they fitted what it found.
[[nodiscard]] Result run_with_labels(const LabelFiles& files, const Document& document, Options options,
                                     const std::function<Result(const Options&)>& run);

}  // namespace footplant::batch
