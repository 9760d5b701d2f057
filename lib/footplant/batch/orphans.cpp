#include "footplant/batch/orphans.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <unordered_set>

#include "footplant/report/names.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

void remove_if_abandoned(const fs::path& temporary) {
    // A younger one may belong to another process that shares OUT.
    constexpr std::chrono::hours abandoned_after(1);
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(temporary, error);
    if (!error && fs::file_time_type::clock::now() - written > abandoned_after) {
        fs::remove(temporary, error);
    }
}

/// Adds the files among `names`, those in the folder of the job's report, that belong to it and are not in `current`.
void add_stale(const Job& job, const std::vector<std::string>& names, const std::vector<fs::path>& current,
               std::set<fs::path>& orphans) {
    const std::set<fs::path> written(current.begin(), current.end());
    const auto is_stale = [&](const fs::path& file) {
        const auto is_same = [&](const fs::path& other) {
            std::error_code absent;
            return file == other || fs::equivalent(file, other, absent);
        };
        return !written.contains(file) && std::ranges::none_of(current, is_same) &&
               std::ranges::none_of(job.labels.paths, is_same) && !is_same(job.input.path);
    };
    const auto is_there = [&](const fs::path& file) {
        return std::ranges::binary_search(names, file.filename().string());
    };
    // A report is what marks a clip as ours, and the clip then stands for both.
    if (current.empty() && is_there(job.report)) {
        const fs::path& shown = is_there(job.output) && is_stale(job.output) ? job.output : job.report;
        if (is_stale(shown)) {
            orphans.insert(shown);
        }
    }
    for (const fs::path& start : {fs::path(export_stem(job)), page_of(job)}) {
        const std::string prefix = start.filename().string();
        for (auto name = std::ranges::lower_bound(names, prefix); name != names.end() && name->starts_with(prefix);
             ++name) {
            const fs::path file = job.report.parent_path() / *name;
            if (file != job.report && is_written_about(job, file) && is_stale(file)) {
                orphans.insert(file);
            }
        }
    }
}

}  // namespace

std::vector<fs::path> scan_output_folder(const Request& request, const Plan& plan,
                                         const std::vector<FinishedJob>& clips) {
    std::set<fs::path> orphans;
    std::map<fs::path, std::vector<std::string>> listings;
    const auto look_beside = [&](const Job& job, const std::vector<fs::path>& current) {
        const auto [listing, is_new] = listings.try_emplace(job.report.parent_path());
        if (is_new) {
            listing->second = files_in(listing->first);
        }
        add_stale(job, listing->second, current, orphans);
    };
    std::unordered_set<std::string> inputs;
    for (const auto& [job, outcome] : clips) {
        inputs.insert(job->input.name.generic_string());
        if (outcome.status != Status::failed) {
            look_beside(*job, outcome.outputs);
        }
    }
    for (const std::string& file : plan.searched_folders.empty() ? Words() : files_under(plan.output_folder)) {
        if (file.ends_with(".tmp") && fs::path(file).filename().string().starts_with(".footplant-")) {
            remove_if_abandoned(plan.output_folder / file);
        }
        const std::string clip =
            file.ends_with(report_suffix) ? file.substr(0, file.size() - report_suffix.size()) : "";
        if (!clip.empty() && !inputs.contains(clip) && is_in_shard(clip, request.shard)) {
            look_beside({.output = plan.output_folder / clip, .report = plan.output_folder / file}, {});
        }
    }
    return {orphans.begin(), orphans.end()};
}

}  // namespace footplant::batch
