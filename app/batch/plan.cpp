#include "app/batch/plan.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>

#include "app/batch/digest.h"
#include "footplant/io/text.h"
#include "footplant/report/names.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

/// Gives every spelling of a path the same text, at the cost of one look at the disk per file.
class PlaceResolver {
public:
    /// The place itself, even if a link stands there: an output replaces the link, not what it points to.
    std::string place_of(const fs::path& path) {
        const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string());
        if (is_new) {
            std::error_code error;
            const fs::path whole = fs::absolute(path).parent_path();
            folder->second = fs::weakly_canonical(whole, error);
            folder->second = error ? whole : folder->second;
        }
        return comparable(folder->second / path.filename());
    }

    /// The file that is read through `path`.
    std::string source_of(const fs::path& path) {
        std::error_code error;
        const fs::path target = fs::is_symlink(path, error) ? fs::canonical(path, error) : fs::path();
        return target.empty() ? place_of(path) : comparable(target);
    }

private:
    static std::string comparable(const fs::path& path) {
        std::string text = path.string();
#if defined(_WIN32) || defined(__APPLE__)
        std::transform(text.begin(), text.end(), text.begin(), lower_case);
#endif
        return text;
    }

    std::unordered_map<std::string, fs::path> folders_;
};

void drop_repeats(std::vector<Input>& clips) {
    PlaceResolver resolver;
    const auto is_repeat = [&](const Input& one, const Input& other) {
        return one.name == other.name && resolver.source_of(one.path) == resolver.source_of(other.path);
    };
    clips.erase(std::unique(clips.begin(), clips.end(), is_repeat), clips.end());
}

bool output_names_a_file(const Request& request, const Inputs& inputs) {
    std::error_code absent;
    if (inputs.clips.size() != 1 || !inputs.folders.empty() || fs::is_directory(request.output, absent)) {
        return false;
    }
    return request.command == Command::clean ? has_clip_extension(request.output)
                                             : same_but_for_case(request.output.extension().string(), ".json");
}

void place_outputs(const Request& request, bool names_a_file, Job& job) {
    if (names_a_file && request.command == Command::contacts) {
        job.report = request.output;
        job.output = request.output.parent_path() / job.input.name.filename();
        return;
    }
    job.output = names_a_file ? request.output : request.output / job.input.name;
    job.report = fs::path(job.output).concat(report_suffix);
    const std::string extension = job.input.path.extension().string();
    if (names_a_file && has_clip_extension(job.input.path) &&
        !same_but_for_case(extension, job.output.extension().string())) {
        throw Error(fmt::format("{}: a clip is written in the format that it came in; end the name in {}",
                                job.output.string(), extension));
    }
}

[[noreturn]] void refuse_collision(const Job& one, const Job& other, const fs::path& output) {
    throw Error(fmt::format("{} and {} would both write {}; give the folder that holds both, or name it with --base",
                            one.input.path.string(), other.input.path.string(), output.string()));
}

void refuse_collisions(const std::vector<Job>& jobs) {
    PlaceResolver resolver;
    std::unordered_map<std::string, const Job*> writers;
    for (const Job& job : jobs) {
        if (const auto [writer, is_first] = writers.emplace(resolver.place_of(job.report), &job); !is_first) {
            refuse_collision(*writer->second, job, job.output);
        }
    }
}

/// By where they would be written.
std::map<fs::path, std::string> companion_digests(const Job& job) {
    std::map<fs::path, std::string> digests;
    try {
        const std::unique_ptr<Document> document = load_document(job.input.path);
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
        const std::string extension = job.input.path.extension().string();
        if (same_but_for_case(extension, ".gltf") || same_but_for_case(extension, ".glb")) {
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

void guard_inputs(std::vector<Job>& jobs, bool may_overwrite) {
    PlaceResolver resolver;
    std::unordered_multimap<std::string, const Job*> readers;
    for (const Job& job : jobs) {
        readers.emplace(resolver.place_of(job.input.path), &job);
        readers.emplace(resolver.source_of(job.input.path), &job);
    }
    for (Job& job : jobs) {
        const auto [first, last] = readers.equal_range(resolver.place_of(job.output));
        for (auto reader = first; reader != last; ++reader) {
            if (reader->second != &job) {
                throw Error(fmt::format("{}: its output would replace another input, {}; choose another -o",
                                        job.input.path.string(), reader->second->input.path.string()));
            }
            job.replaces_input = true;
        }
        if (job.replaces_input && !may_overwrite) {
            throw Error(job.input.path.string() +
                        ": the output would replace the input; choose another -o, or pass --overwrite");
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
        throw Error(fmt::format("{}: one file of labels cannot serve {} clips; give --contacts a folder", contacts,
                                jobs.size()));
    }
    if (std::all_of(jobs.begin(), jobs.end(), [](const Job& job) { return job.labels.paths.empty(); })) {
        throw Error(fmt::format("{}: has no labels for these clips; expected a file such as {}{}", contacts,
                                jobs.front().input.name.generic_string(), report_suffix));
    }
}

}  // namespace

bool is_in_shard(const fs::path& name, const Shard& shard) {
    return static_cast<int>(stable_hash(name.generic_string()) % shard.count) + 1 == shard.index;
}

Plan make_plan(const Request& request) {
    ConfigFinder configs(request);
    LabelFinder labels;
    Inputs inputs = find_inputs(request);
    drop_repeats(inputs.clips);
    const bool names_a_file = output_names_a_file(request, inputs);
    Plan plan{.searched_folders = std::move(inputs.folders),
              .output_folder = names_a_file ? request.output.parent_path() : request.output};
    if (std::error_code absent; fs::is_regular_file(plan.output_folder, absent)) {
        throw Error(plan.output_folder.string() + ": is a file, where -o needs a folder");
    }
    plan.jobs.reserve(inputs.clips.size());
    for (Input& input : inputs.clips) {
        Job& job = plan.jobs.emplace_back(Job{.input = std::move(input)});
        job.settings = configs.settings_for(job.input.path, job.input.name);
        job.labels = labels.labels_for(job.settings.resolve().contacts, job.input.name);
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
        guard_inputs(plan.jobs, request.overwrite);
    }
    std::erase_if(plan.jobs, [&](const Job& job) { return !is_in_shard(job.input.name, request.shard); });
    return plan;
}

}  // namespace footplant::app
