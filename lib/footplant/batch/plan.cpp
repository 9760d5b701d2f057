#include "footplant/batch/plan.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>

#include "footplant/batch/digest.h"
#include "footplant/io/text.h"
#include "footplant/preview/preview.h"
#include "footplant/report/events.h"
#include "footplant/report/names.h"
#include "footplant/report/root_file.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

void drop_repeats(std::vector<Input>& clips) {
    PathResolver resolver;
    const auto is_repeat = [&](const Input& one, const Input& other) {
        return one.name == other.name && resolver.target_of(one.path) == resolver.target_of(other.path);
    };
    clips.erase(std::unique(clips.begin(), clips.end(), is_repeat), clips.end());
}

/// The extension of an array or a table counts only for one, since a folder may be named so too.
bool is_named_as_clip(const fs::path& path, const Input& input) {
    return has_clip_extension(path) || (has_array_extension(path) && has_array_extension(input.path)) ||
           (has_table_extension(path) && has_table_extension(input.path));
}

bool output_names_a_file(const Request& request, const Inputs& inputs) {
    std::error_code absent;
    if (inputs.clips.size() != 1 || !inputs.folders.empty() || fs::is_directory(request.output, absent)) {
        return false;
    }
    return request.command == Command::clean ? is_named_as_clip(request.output, inputs.clips.front())
                                             : same_but_for_case(request.output.extension().string(), ".json");
}

void place_outputs(const Request& request, bool names_a_file, Job& job) {
    if (names_a_file && request.command == Command::contacts) {
        job.report = request.output;
        job.output = request.output.parent_path() / job.input.name.filename();
        return;
    }
    job.output = names_a_file ? request.output : request.output / job.input.name;
    job.report = report_of(job.output);
    const std::string extension = job.input.path.extension().string();
    if (names_a_file && is_named_as_clip(job.input.path, job.input) &&
        !same_but_for_case(extension, job.output.extension().string())) {
        throw Error(fmt::format("{}: the output must have the same format as the input; end the name in {}",
                                job.output.string(), extension));
    }
}

[[noreturn]] void refuse_collision(const Job& one, const Job& other, const fs::path& output) {
    throw Error(fmt::format("{} and {} would both write {}; give the folder that holds both, or name it with --base",
                            one.input.path.string(), other.input.path.string(), output.string()));
}

void refuse_collisions(const std::vector<Job>& jobs) {
    PathResolver resolver;
    std::unordered_map<std::string, const Job*> writers;
    for (const Job& job : jobs) {
        if (const auto [writer, is_first] = writers.emplace(resolver.location_of(job.report), &job); !is_first) {
            refuse_collision(*writer->second, job, job.output);
        }
    }
}

/// By where they would be written.
std::map<fs::path, std::string> companion_digests(const Job& job) {
    std::map<fs::path, std::string> digests;
    try {
        const std::unique_ptr<Document> document = load_input(job);
        for (const OutputFile& file : document->outputs(job.output)) {
            if (file.path != job.output) {
                digests[file.path.lexically_normal()] = digest_of_stream(file.write);
            }
        }
    } catch (const std::exception&) {
        digests.clear();  // The job will fail in its turn, and say why.
    }
    return digests;
}

/// A glTF takes its buffers and images with it. Those from different input folders may share a name, yet differ.
void refuse_companion_collisions(const std::vector<Job>& jobs) {
    std::vector<const Job*> scenes;
    std::set<std::string> roots;
    for (const Job& job : jobs) {
        if (has_gltf_extension(job.input.path)) {
            scenes.push_back(&job);
            const std::string path = job.input.path.string();
            roots.insert(path.substr(0, path.size() - std::min(path.size(), job.input.name.string().size())));
        }
    }
    if (roots.size() < 2) {
        return;
    }
    std::map<fs::path, std::pair<const Job*, std::string>> writers;
    for (const Job* job : scenes) {
        for (const auto& [path, digest] : companion_digests(*job)) {
            const auto& [first, content] = writers.try_emplace(path, job, digest).first->second;
            if (content != digest) {
                refuse_collision(*first, *job, path);
            }
        }
    }
}

/// Labels that a flag names must be for the clips at hand. Those of a config may be for clips of another run.
void check_label_flag(const Request& request, const std::vector<Job>& jobs) {
    const std::string contacts = ClipSettings{.flags = &request.settings}.resolve().contacts;
    if (contacts.empty()) {
        return;
    }
    if (jobs.size() > 1 && jobs.front().labels.folder.empty()) {
        throw Error(fmt::format("{}: one label file cannot be used for {} clips; give --contacts a folder", contacts,
                                jobs.size()));
    }
    if (std::all_of(jobs.begin(), jobs.end(), [](const Job& job) { return job.labels.paths.empty(); })) {
        throw Error(fmt::format("{}: has no labels for these clips; expected a file such as {}{}", contacts,
                                jobs.front().input.name.generic_string(), report_suffix));
    }
}

}  // namespace

std::unique_ptr<Document> parse_input(const Job& job, std::string bytes) {
    ArrayOptions options = job.settings.resolve().array_options();
    options.on_sample = job.on_work;
    return parse_document(std::move(bytes), job.input.path, options);
}

std::unique_ptr<Document> load_input(const Job& job) {
    return parse_input(job, read_file(job.input.path));
}

fs::path report_of(const fs::path& clip) {
    return fs::path(clip).concat(report_suffix);
}

fs::path page_of(const Job& job) {
    return fs::path(job.output).concat(page_suffix);
}

fs::path events_file_of(const Job& job) {
    return fs::path(job.output).concat(events_suffix);
}

fs::path root_file_of(const fs::path& clip) {
    return fs::path(clip).concat(root_suffix);
}

std::string export_stem(const Job& job) {
    return fs::path(job.report).replace_extension().string();
}

bool is_written_about(const Job& job, const fs::path& file) {
    const std::string name = file.string();
    const bool is_export = name.ends_with(".npy") || name.ends_with(".csv");
    return file == job.report || file == page_of(job) || file == events_file_of(job) ||
           file == root_file_of(job.output) ||
           (is_export && file != job.output && name.starts_with(export_stem(job) + '.'));
}

bool is_in_shard(const fs::path& name, const Shard& shard) {
    return static_cast<int>(stable_hash(name.generic_string()) % shard.count) + 1 == shard.index;
}

Plan make_plan(const Request& request) {
    ConfigFinder configs(request);
    LabelFinder labels;
    Inputs inputs = find_inputs(request, [&](const Input& input) {
        return !configs.settings_for(input.path, input.name).resolve().arrays.robot.model.empty();
    });
    drop_repeats(inputs.clips);
    const bool names_a_file = output_names_a_file(request, inputs);
    Plan plan{.searched_folders = std::move(inputs.folders),
              .output_folder = names_a_file ? request.output.parent_path() : request.output};
    if (std::error_code absent; fs::is_regular_file(plan.output_folder, absent)) {
        throw Error(plan.output_folder.string() + ": is a file, but -o needs a folder here");
    }
    plan.spread = thread_pool(request.jobs);
    plan.jobs.reserve(inputs.clips.size());
    for (Input& input : inputs.clips) {
        Job& job = plan.jobs.emplace_back(Job{.input = std::move(input), .spread = plan.spread});
        job.settings = configs.settings_for(job.input.path, job.input.name);
        const Settings settings = job.settings.resolve();
        job.labels = labels.labels_for(settings.contacts, job.input);
        job.meta = settings.unity_clips ? fs::path(job.input.path).concat(".meta") : "";
        if (!request.output.empty()) {
            place_outputs(request, names_a_file, job);
        }
    }
    // Checked over all shards, so that each of them refuses what the whole run would.
    check_label_flag(request, plan.jobs);
    if (!request.output.empty()) {
        refuse_collisions(plan.jobs);
    }
    if (request.command == Command::clean) {
        refuse_companion_collisions(plan.jobs);
    }
    plan.gate = std::make_unique<WriteGate>(request, plan.jobs);
    std::erase_if(plan.jobs, [&](const Job& job) { return !is_in_shard(job.input.name, request.shard); });
    return plan;
}

}  // namespace footplant::batch
