#include "app/output/depfile.h"

#include <fmt/format.h>

#include <set>

#include "app/output/console.h"
#include "app/output/escape.h"
#include "footplant/batch/interrupt.h"
#include "footplant/batch/side_files.h"
#include "footplant/io/platform.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

void check_name(const fs::path& path) {
    const std::string text = with_slashes(path);
    if (const std::size_t at = text.find_first_of("\r\n\t;|\\"); at != std::string::npos) {
        throw Error(fmt::format(
            "{}: a depfile cannot hold a name with '{}' in it; rename the file, or remove --depfile", text, text[at]));
    }
}

std::string depfile_word(const fs::path& path) {
    check_name(path);
    const std::string text = with_slashes(path);
    if (text.find_first_of("'\"&*?<>^`") != std::string::npos || text.ends_with(')')) {
        log(Level::warning, text +
                                ": Ninja or Make may misread this name in a depfile, and rebuild every time; rename "
                                "the file to avoid that");
    }
    const std::string drive = path.root_name().generic_string();
    return drive + escaped(text.substr(drive.size()), {{' ', "\\ "}, {'#', "\\#"}, {'$', "$$"}, {':', "\\:"}});
}

/// Make takes `target: a=b` for an assignment, even to SHELL, unless two other words come first.
std::vector<fs::path> in_safe_order(const std::set<fs::path>& paths) {
    const auto has_equals = [](const fs::path& path) { return path.string().find('=') != std::string::npos; };
    std::vector<fs::path> order(paths.begin(), paths.end());
    if (std::ranges::any_of(paths, has_equals)) {
        const auto plain = std::ranges::find_if_not(paths, has_equals);
        if (plain == paths.end()) {
            throw Error(order.front().string() +
                        ": Make would read this name in a depfile as an assignment; give "
                        "--config too, rename the file, or remove --depfile");
        }
        order.insert(order.begin(), 2, "." / *plain);
    }
    return order;
}

/// Ninja accepts only the first output of the rule.
fs::path depfile_target(const Request& request, const std::vector<FinishedJob>& clips) {
    if (!request.stamp.empty()) {
        return request.stamp;
    }
    for (const FinishedJob& clip : clips) {
        if (!clip.outcome.outputs.empty()) {
            return clip.outcome.outputs.front();
        }
    }
    return request.command == Command::check ? request.junit : request.output;
}

/// Folders are among them, since their times change when a clip or a label is added or removed.
std::set<fs::path> files_read(const Request& request, const Plan& plan, const std::vector<FinishedJob>& clips) {
    std::set<fs::path> paths(plan.searched_folders.begin(), plan.searched_folders.end());
    paths.insert({request.config, request.baseline});
    if (std::error_code absent; request.files_from != "-" && fs::is_regular_file(request.files_from, absent)) {
        paths.insert(request.files_from);
    }
    for (const auto& [job, outcome] : clips) {
        paths.insert(job->input.path);
        paths.insert(job->meta);
        paths.insert(outcome.companions.begin(), outcome.companions.end());
        paths.insert(job->labels.paths.begin(), job->labels.paths.end());
        paths.insert(job->labels.corrections.begin(), job->labels.corrections.end());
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

void check_depfile_names(const Request& request, const Plan& plan) {
    if (request.depfile.empty()) {
        return;
    }
    std::vector<FinishedJob> clips(plan.jobs.size());
    std::ranges::transform(plan.jobs, clips.begin(), [](const Job& job) { return FinishedJob{&job}; });
    std::ranges::for_each(in_safe_order(files_read(request, plan, clips)), check_name);
    check_name(depfile_target(request, clips));
}

void write_build_files(const Request& request, const Plan& plan, const std::vector<FinishedJob>& clips, ExitCode code) {
    const WriteGuard guard;
    if (!request.depfile.empty()) {
        const fs::path target = depfile_target(request, clips);
        if (target.string().find('=') != std::string::npos) {
            throw Error(target.string() +
                        ": Make would read this target as an assignment; give --stamp a name with no '='");
        }
        std::string text = depfile_word(target) + ':';
        for (const fs::path& path : in_safe_order(files_read(request, plan, clips))) {
            text += " \\\n  " + depfile_word(path);
        }
        write_side_file(request.depfile, SideFile::depfile, text + '\n');
    }
    if (!request.stamp.empty() && code == ExitCode::done) {
        write_side_file(request.stamp, SideFile::stamp, "");
    }
}

}  // namespace footplant::app
