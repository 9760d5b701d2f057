#include "app/batch/leftovers.h"

#include <algorithm>
#include <chrono>
#include <unordered_set>

#include "footplant/report/names.h"

namespace footplant::app {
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

}  // namespace

std::vector<fs::path> sweep_output_folder(const Request& request, const Plan& plan) {
    if (plan.searched_folders.empty()) {
        return {};
    }
    std::unordered_set<std::string> inputs;
    for (const Job& job : plan.jobs) {
        inputs.insert(job.input.name.generic_string());
    }
    std::vector<fs::path> orphans;
    const std::vector<std::string> files = files_under(plan.output_folder);
    for (const std::string& file : files) {
        if (file.ends_with(".tmp") && fs::path(file).filename().string().starts_with(".footplant-")) {
            remove_if_abandoned(plan.output_folder / file);
        }
        // A report is what marks a clip in OUT as ours.
        if (!file.ends_with(report_suffix)) {
            continue;
        }
        const std::string clip = file.substr(0, file.size() - report_suffix.size());
        if (!inputs.contains(clip) && is_in_shard(clip, request.shard)) {
            orphans.push_back(plan.output_folder /
                              (std::binary_search(files.begin(), files.end(), clip) ? clip : file));
        }
    }
    return orphans;
}

}  // namespace footplant::app
