#include "footplant/batch/pages.h"

#include <unordered_set>

#include "footplant/batch/interrupt.h"
#include "footplant/io/encoding.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

bool names_output_file(const Request& request, const Job& job) {
    return job.output == request.output || job.report == request.output;
}

/// The outcome's message, without the clip's path in front, and without the folders of the files that it names.
std::string message_for_index(const FinishedJob& clip) {
    const Job& job = *clip.job;
    std::string message = ' ' + clip.outcome.message;
    if (const std::string start = ' ' + job.input.path.string() + ": "; message.starts_with(start)) {
        message.erase(1, start.size() - 1);
    }
    std::vector<fs::path> files = job.labels.paths;
    files.insert(files.end(), job.labels.corrections.begin(), job.labels.corrections.end());
    files.insert(files.end(), {job.input.path, job.output, job.settings.config ? job.settings.config->path : ""});
    for (const fs::path& file : files) {
        for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
            const std::string start = ' ' + (folder / "").string();
            for (std::size_t at = message.find(start); at != std::string::npos; at = message.find(start, at + 1)) {
                message.erase(at + 1, start.size() - 1);
            }
        }
    }
    return message.substr(1);
}

}  // namespace

Invocation invocation_of(const Request& request, const Job& job) {
    return {
        .clip = job.input.name, .has_index = !names_output_file(request, job), .replaces_input = job.replaces_input};
}

void write_index(const Request& request, const Plan& plan, const std::vector<FinishedJob>& clips) {
    if (plan.output_folder != request.output) {
        return;
    }
    std::unordered_set<std::string> names;
    std::vector<MissingPage> missing;
    for (const FinishedJob& clip : clips) {
        const std::string name = clip.job->input.name.relative_path().generic_string();
        names.insert(as_utf8(name));
        if (const Status status = clip.outcome.status; status != Status::done && status != Status::up_to_date) {
            missing.push_back({name, std::string(name_of(status)), message_for_index(clip)});
        }
    }
    // A run on a folder also speaks for the clips that are no longer in it.
    const auto is_covered = [&](const std::string& name) {
        return names.contains(name) || (!plan.searched_folders.empty() && is_in_shard(name, request.shard));
    };
    const WriteGuard guard;
    write_index_page(plan.output_folder, files_under(plan.output_folder), missing, is_covered);
}

}  // namespace footplant::batch
