#include "footplant/batch/gate.h"

#include <fmt/format.h>

#include "footplant/batch/clean_once.h"
#include "footplant/batch/digest.h"
#include "footplant/batch/plan.h"
#include "footplant/batch/side_files.h"
#include "footplant/io/gltf/asset.h"
#include "footplant/io/platform.h"
#include "footplant/report/record.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

bool has_cleaning_report(const fs::path& clip) {
    return has_content(report_of(clip)) && is_cleaning_report(read_file(report_of(clip)));
}

/// Whether a file with this digest is one that a run wrote for `clip`, and not in place of its input.
bool is_earlier_output(const std::string& digest, const fs::path& clip, const Words& cached) {
    const auto is_among = [&](const Words& digests) {
        return !digest.empty() && std::ranges::count(digests, digest) > 0;
    };
    return is_among(cached) || std::ranges::any_of(cleanings_in(report_of(clip)), is_among, &Result::output_digests);
}

/// `file` must be written about the job's clip.
SideFile kind_of(const Job& job, const fs::path& file) {
    if (file == job.report) {
        return SideFile::report;
    }
    if (file == page_of(job)) {
        return SideFile::page;
    }
    if (file == events_file_of(job)) {
        return SideFile::events;
    }
    if (file == root_file_of(job.output)) {
        return SideFile::root;
    }
    return file.extension() == ".csv" ? SideFile::csv : SideFile::npy;
}

/// A scene that cannot be read names nothing here. If it is an input, its own job says why.
std::vector<fs::path> companions_of(const fs::path& clip) try {
    return has_gltf_extension(clip) ? gltf::files_named_by(clip) : std::vector<fs::path>();
} catch (const Error&) {
    return {};
}

/// Whether its name is that of a clip, of what is kept beside one, or of a config.
bool is_named_as_users_work(const fs::path& path) {
    const std::string name = path.filename().string();
    for (const std::string_view mark : {std::string_view(".contacts."), corrections_mark, std::string_view(".meta")}) {
        if (const std::size_t at = name.rfind(mark);
            at != std::string::npos && has_input_extension(name.substr(0, at))) {
            return has_content(path);
        }
    }
    return has_clip_extension(path) || has_array_extension(path) || name == "footplant.toml";
}

}  // namespace

WriteGate::WriteGate(const Request& request, std::vector<Job>& jobs) : request_(request) {
    add_input(request.files_from);
    for (const Job& job : jobs) {
        add_input(job.input.path);
        add_input(job.settings.config ? job.settings.config->path : "");
        const ArrayOptions arrays = job.settings.resolve().arrays;
        add_input(arrays.mean);
        add_input(arrays.smpl_model);
        add_input(arrays.robot.model);
        for (const auto* labels : {&job.labels.paths, &job.labels.corrections}) {
            std::ranges::for_each(*labels, [&](const fs::path& path) { add_input(path); });
        }
    }
    add_input(request.baseline);
    check_run_files();
    if (request.command != Command::clean) {
        return;
    }
    for (Job& job : jobs) {
        // Without --overwrite, a link that stands at an output is replaced, and what it points to is safe.
        const auto [first, last] =
            inputs_.equal_range(request.overwrite ? paths_.target_of(job.output) : paths_.location_of(job.output));
        for (auto input = first; input != last; ++input) {
            if (input->second != job.input.path) {
                throw Error(fmt::format("{}: its output would replace another input, {}; choose another -o",
                                        job.input.path.string(), input->second.string()));
            }
            job.replaces_input = true;
        }
        if (job.replaces_input && !request.overwrite) {
            throw Error(job.input.path.string() +
                        ": the output would replace the input; choose another -o, or pass --overwrite");
        }
    }
}

void WriteGate::add_input(const fs::path& path) {
    if (path.empty()) {
        return;
    }
    for (const std::string& place : {paths_.location_of(path), paths_.target_of(path)}) {
        const auto [first, last] = inputs_.equal_range(place);
        if (std::none_of(first, last, [&](const auto& known) { return known.second == path; })) {
            inputs_.emplace(place, path);
        }
    }
}

void WriteGate::check_run_files() {
    std::map<std::string, const char*> taken;
    for (const auto& [flag, path] : {std::pair{"--stamp", request_.stamp},
                                     {"--depfile", request_.depfile},
                                     {"--junit", request_.junit},
                                     {"--write-baseline", request_.write_baseline}}) {
        if (path.empty()) {
            continue;
        }
        if (is_named_as_users_work(path) || inputs_.contains(paths_.location_of(path)) ||
            (has_content(path) && !users_of(path).empty())) {
            throw Error(fmt::format(
                "{0} {1}: that path is a clip or another input; give {0} its own file name, before the inputs", flag,
                path.string()));
        }
        if (const auto [other, is_first] = taken.emplace(paths_.location_of(path), flag); !is_first) {
            throw Error(fmt::format("{} and {} both name {}; give each its own", other->second, flag, path.string()));
        }
    }
    check_side_file(request_.stamp, SideFile::stamp);
    check_side_file(request_.depfile, SideFile::depfile);
    check_side_file(request_.junit, SideFile::junit);
}

std::vector<OutputFile> WriteGate::approve(const Job& job, std::vector<OutputFile> files, const std::string& source,
                                           const Words& cached) {
    // The clip is the last, and the first to be checked: if it is someone's work, so is all that stands beside it.
    std::vector<OutputFile> approved;
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
        const bool is_clip = file->path == job.output;
        file->replaces_input = is_clip && request_.overwrite;
        const bool is_labels = !is_clip && check_against_inputs(job, file->path);
        if (!is_clip && is_written_about(job, file->path)) {
            // A report that was given as labels is brought up to date with them.
            if (!is_labels) {
                check_side_file(file->path, kind_of(job, file->path));
            }
        } else if (has_content(file->path)) {
            const std::string digest = digest_of_file(file->path);
            if (digest != digest_of_stream(file->write)) {
                is_clip ? check_clip(job, digest, source, cached) : check_companion(job, file->path, digest, cached);
            } else if (is_read_only(file->path)) {
                continue;
            }
        }
        approved.push_back(std::move(*file));
    }
    std::ranges::reverse(approved);
    return approved;
}

bool WriteGate::check_against_inputs(const Job& job, const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    const auto input = inputs_.find(paths_.location_of(file));
    if (input != inputs_.end() && std::ranges::count(job.labels.paths, input->second) == 0) {
        throw Error(input->second.string() + ": an output would replace this input; choose another -o");
    }
    return input != inputs_.end();
}

void WriteGate::check_clip(const Job& job, const std::string& digest, const std::string& source,
                           const Words& cached) const {
    if (!request_.overwrite && digest != source && !is_earlier_output(digest, job.output, cached)) {
        throw Error(fmt::format(
            "{} {}; choose another -o, or pass --overwrite", job.output.string(),
            has_cleaning_report(job.output)
                ? "is another clip, or an output that was edited or cleaned in place, so it may be the only copy"
                : "is another clip, and not an earlier output"));
    }
    if (is_read_only(job.output)) {
        throw Error(job.output.string() + ": it is read-only; check it out, or make it writable");
    }
}

void WriteGate::check_companion(const Job& job, const fs::path& copy, const std::string& digest, const Words& cached) {
    const fs::path folder = whole_path(job.output).parent_path();
    const fs::path original = job.input.path.parent_path() / whole_path(copy).lexically_relative(folder);
    const std::scoped_lock lock(mutex_);
    const std::vector<fs::path> sharers = users_of(original);
    bool is_ours = is_earlier_output(digest, job.output, cached);
    for (const fs::path& user : users_of(copy)) {
        // Scenes that share a buffer in the input share its copy, which the first of them to be redone replaces.
        const std::string twin = paths_.location_of(job.input.path.parent_path() / user.lexically_relative(folder));
        const bool shares = has_cleaning_report(user) && std::ranges::any_of(sharers, [&](const fs::path& sharer) {
                                return paths_.location_of(sharer) == twin;
                            });
        if (!shares && paths_.location_of(user) != paths_.location_of(job.output)) {
            throw Error(
                fmt::format("the copy of {} would replace {}, which is a part of {}; choose another folder for -o",
                            original.string(), copy.string(), user.filename().string()));
        }
        is_ours = is_ours || is_earlier_output(digest, user, {});
    }
    if (is_read_only(copy) || (!is_ours && !request_.overwrite)) {
        throw Error(fmt::format(
            "the copy of {} would replace {}, which {}", original.string(), copy.string(),
            is_read_only(copy) ? "is read-only; check it out, or make it writable"
                               : "is another file, or was edited; choose another folder for -o, or pass --overwrite"));
    }
}

std::vector<fs::path> WriteGate::users_of(const fs::path& file) {
    std::vector<fs::path> users;
    for (fs::path folder = whole_path(file); folder.has_relative_path();) {
        folder = folder.parent_path();
        const auto [scenes, is_new] = scenes_.try_emplace(folder);
        for (const std::string& name : is_new ? files_in(folder) : std::vector<std::string>()) {
            for (const fs::path& companion : companions_of(folder / name)) {
                scenes->second.emplace(paths_.target_of(companion), folder / name);
            }
        }
        for (auto [user, end] = scenes->second.equal_range(paths_.target_of(file)); user != end; ++user) {
            users.push_back(user->second);
        }
    }
    return users;
}

}  // namespace footplant::batch
