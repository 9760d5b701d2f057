#pragma once

#include <filesystem>
#include <vector>

#include "footplant/batch/clip_settings.h"
#include "footplant/batch/gate.h"
#include "footplant/batch/inputs.h"
#include "footplant/batch/label_files.h"
#include "footplant/batch/outcome.h"
#include "footplant/batch/threads.h"

namespace footplant::batch {

/// One clip to work on.
struct Job {
    Input input;
    ClipSettings settings;
    LabelFiles labels;
    /// Where the cleaned clip goes, or would go under `contacts`. Both are empty if the command has no OUT.
    std::filesystem::path output;
    std::filesystem::path report;
    bool replaces_input = false;
    Spread spread;               ///< The pool of the whole run.
    std::filesystem::path meta;  ///< Where Unity keeps its clips. Empty unless they are asked for.
    /// Is called again and again while the clip is worked on. What it throws stops the job, with nothing written.
    std::function<void()> on_work = [] {};
    std::function<void(int takes)> on_take = Options().on_take;
};

/// A clip's job, and what became of it.
struct FinishedJob {
    const Job* job = nullptr;
    Outcome outcome;
};

struct Plan {
    std::vector<Job> jobs;  ///< Those of this shard, sorted by name.
    std::vector<std::filesystem::path> searched_folders;
    std::filesystem::path output_folder;  ///< OUT, or the folder that it is in if it names a file.
    std::unique_ptr<WriteGate> gate;
    Spread spread;
};

/// Finds the inputs, with their settings, labels and outputs. It writes nothing, and throws Error if the run cannot
/// start: no input, a bad config, two inputs for one output, or an output that would replace an input.
[[nodiscard]] Plan make_plan(const Request& request);

/// The job's clip, from its bytes or from its file.
[[nodiscard]] std::unique_ptr<Document> parse_input(const Job& job, std::string bytes);
[[nodiscard]] std::unique_ptr<Document> load_input(const Job& job);

[[nodiscard]] std::filesystem::path report_of(const std::filesystem::path& clip);
[[nodiscard]] std::filesystem::path page_of(const Job& job);
[[nodiscard]] std::filesystem::path events_file_of(const Job& job);
[[nodiscard]] std::filesystem::path root_file_of(const std::filesystem::path& clip);
/// How the paths of the job's exports begin.
[[nodiscard]] std::string export_stem(const Job& job);
/// Whether `file` is the job's report, page, events or root motion, or is named as its exports are.
[[nodiscard]] bool is_written_about(const Job& job, const std::filesystem::path& file);

/// Whether the clip with this path within OUT belongs to `shard`. It depends on nothing but that path.
[[nodiscard]] bool is_in_shard(const std::filesystem::path& name, const Shard& shard);

}  // namespace footplant::batch
