#include "app/output/depfile.h"

#include <set>

#include "app/output/console.h"
#include "app/output/escape.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

std::string depfile_word(const fs::path& path) {
    const std::string text = path.generic_string();
    if (text.find_first_of("\r\n\t") != std::string::npos) {
        throw Error(text + ": a depfile cannot hold a name with a line break or a tab; rename the file");
    }
    if (text.find_first_of("'\"&;|*?<>^`\\") != std::string::npos) {
        log(Level::warning, text + ": Ninja or Make may misread this name in a depfile, and rebuild every time");
    }
    const std::string drive = path.root_name().generic_string();
    return drive + escaped(text.substr(drive.size()), {{' ', "\\ "}, {'#', "\\#"}, {'$', "$$"}, {':', "\\:"}});
}

/// Ninja accepts only the first output of the rule.
fs::path depfile_target(const Request& request, const std::vector<Finished>& clips) {
    if (!request.stamp.empty()) {
        return request.stamp;
    }
    for (const Finished& clip : clips) {
        if (!clip.outcome.outputs.empty()) {
            return clip.outcome.outputs.front();
        }
    }
    return request.command == Command::check ? request.junit : request.output;
}

/// Folders are among them, since their times change when a clip or a label is added or removed.
std::set<fs::path> files_read(const Request& request, const Plan& plan, const std::vector<Finished>& clips) {
    std::set<fs::path> paths(plan.searched_folders.begin(), plan.searched_folders.end());
    paths.insert(request.config);
    if (std::error_code absent; request.files_from != "-" && fs::is_regular_file(request.files_from, absent)) {
        paths.insert(request.files_from);
    }
    for (const auto& [job, outcome] : clips) {
        paths.insert(job->input.path);
        paths.insert(outcome.companions.begin(), outcome.companions.end());
        paths.insert(job->labels.paths.begin(), job->labels.paths.end());
        if (const fs::path& labels = job->labels.folder; !labels.empty()) {
            paths.insert(labels);
            paths.insert((labels / job->input.name).parent_path());
        }
        if (job->settings.config) {
            paths.insert(job->settings.config->path);
        }
    }
    std::erase_if(paths, [](const fs::path& path) {
        std::error_code absent;
        return !fs::exists(path, absent);
    });
    return paths;
}

}  // namespace

void write_build_files(const Request& request, const Plan& plan, const std::vector<Finished>& clips, ExitCode code) {
    if (!request.depfile.empty()) {
        std::string text = depfile_word(depfile_target(request, clips)) + ':';
        for (const fs::path& path : files_read(request, plan, clips)) {
            text += " \\\n  " + depfile_word(path);
        }
        write_file(request.depfile, text + '\n');
    }
    if (!request.stamp.empty() && code == ExitCode::done) {
        write_file(request.stamp, "");
    }
}

}  // namespace footplant::app
