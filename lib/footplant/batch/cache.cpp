#include "footplant/batch/cache.h"

#include <fmt/format.h>

#include <set>

#include "footplant/batch/clean_once.h"
#include "footplant/batch/digest.h"
#include "footplant/batch/interrupt.h"
#include "footplant/batch/outcome_json.h"
#include "footplant/batch/pages.h"
#include "footplant/batch/version.h"
#include "footplant/io/encoding.h"
#include "footplant/io/platform.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

/// A path from `folder`, in ASCII with percent escapes: JSON cannot hold a name that is not UTF-8.
std::string stored_name(const fs::path& path, const fs::path& folder) {
    std::string name;
    for (const char letter : whole_path(path).lexically_proximate(whole_path(folder)).generic_string()) {
        const bool is_plain = letter >= ' ' && letter <= '~' && letter != '%';
        name += is_plain ? std::string(1, letter) : fmt::format("%{:02x}", static_cast<unsigned char>(letter));
    }
    return name;
}

/// Adds the files of `digests` to `paths`, and returns whether they all still have that content.
bool are_intact(const Json& digests, const fs::path& folder, std::vector<fs::path>& paths) {
    for (auto file = digests.begin(); file != digests.end(); ++file) {
        paths.push_back(folder / percent_decoded(file.key()));
        if (digest_of_file(paths.back()) != file->get<std::string>()) {
            return false;
        }
    }
    return true;
}

/// Apart from the key, so that a run without --preview is content with what one with it wrote.
std::string page_key(const Request& request, const Job& job) {
    const Invocation shown = invocation_of(request, job);
    return digest_of(fmt::format("{} {}", shown.has_index, shown.clip.generic_string()));
}

}  // namespace

CacheEntry::CacheEntry(const Request& request, const Plan& plan, const Job& job, std::string_view source)
    : request_(request),
      job_(job),
      path_(plan.output_folder / ".footplant" / digest_of(stored_name(job.report, plan.output_folder))),
      source_digest_(digest_of(source)),
      label_digests_(job.labels.folder.empty() ? "" : "folder") {
    for (const fs::path& path : job.labels.paths) {
        label_digests_ += (job.labels.is_per_take ? path.filename().string() : "") + ':' + digest_of_file(path);
    }
    for (const fs::path& path : job.labels.corrections) {
        label_digests_ += path.filename().string() + ':' + digest_of_file(path);
    }
    label_digests_ += job.meta.empty() ? "" : digest_of_file(job.meta);
    // In place, that report is an output, and is checked as one.
    if (request.command == Command::clean && !job.replaces_input) {
        label_digests_ += digest_of_file(report_beside(job));
    }
}

std::string CacheEntry::key(const Words& takes) const {
    std::string text = fmt::format("{}\n{}\n{}\n{}\n{}\n", version, source_digest, static_cast<int>(request_.command),
                                   job_.input.path.filename().string(), label_digests_);
    const std::vector<const Rule*>& rules = job_.settings.rules;
    const std::string of_file = fingerprint(job_.settings.resolve());
    text += of_file;
    if (std::any_of(rules.begin(), rules.end(), [](const Rule* rule) { return !rule->takes.empty(); })) {
        for (const std::string& take : takes) {
            if (const std::string of_take = fingerprint(job_.settings.resolve(take)); of_take != of_file) {
                text.append(take).append(of_take);
            }
        }
    }
    return digest_of(text);
}

std::optional<Outcome> CacheEntry::lookup() const {
    if (std::error_code absent; request_.force || request_.no_cache || !fs::exists(path_, absent)) {
        return std::nullopt;
    }
    try {
        const Json entry = Json::parse(read_file(path_));
        const std::string skipped = entry.at("skipped");
        // Once a clip is cleaned in place, the input is the output, and is checked as one.
        const bool was_replaced = job_.replaces_input && entry.at("in_place").get<bool>() && skipped.empty();
        Outcome outcome{.status = skipped.empty() ? Status::up_to_date : Status::skipped,
                        .message = skipped.empty() ? "" : job_.input.path.string() + skipped,
                        .summary = summary_from_json(entry.at("summary"))};
        const bool holds =
            entry.at("key") == key(entry.at("takes")) &&
            (!request_.preview || entry.at("page") == page_key(request_, job_)) &&
            are_intact(entry.at("outputs"), job_.report.parent_path(), outcome.outputs) &&
            (was_replaced || (entry.at("source") == source_digest_ &&
                              are_intact(entry.at("companions"), job_.input.path.parent_path(), outcome.companions)));
        std::reverse(outcome.outputs.begin(), outcome.outputs.end());
        return holds ? std::optional(std::move(outcome)) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;  // A damaged entry is no entry.
    }
}

Words CacheEntry::earlier_outputs() const {
    std::error_code absent;
    const Json entry = fs::exists(path_, absent) ? Json::parse(read_file(path_), nullptr, false) : Json();
    Words digests;
    if (entry.contains("outputs") && entry.contains("in_place") && entry["in_place"] == false) {
        for (const Json& digest : entry["outputs"]) {
            digests.push_back(digest.is_string() ? digest.get<std::string>() : "");
        }
    }
    return digests;
}

void CacheEntry::write(std::vector<OutputFile> files, const Outcome& outcome,
                       const std::vector<TakeInfo>& takes) const {
    const WriteGuard guard;
    if (request_.no_cache) {
        write_files(files);
        return;
    }
    Words take_names;
    for (const TakeInfo& take : takes) {
        take_names.push_back(as_utf8(take.name));
    }
    Json entry;
    entry["key"] = key(take_names);
    entry["page"] = request_.preview ? page_key(request_, job_) : "";
    entry["source"] = source_digest_;
    entry["in_place"] = job_.replaces_input;
    entry["takes"] = take_names;
    // Without the path in front, which the next run may spell another way.
    const std::string path = job_.input.path.string();
    entry["skipped"] =
        as_utf8(outcome.message.starts_with(path) ? outcome.message.substr(path.size()) : outcome.message);
    entry["summary"] = summary_to_json(outcome.summary);
    entry["companions"] = Json::object();
    for (const fs::path& companion : outcome.companions) {
        entry["companions"][stored_name(companion, job_.input.path.parent_path())] = digest_of_file(companion);
    }
    Json& digests = entry["outputs"] = Json::object();
    std::set<fs::path> rewritten;
    std::ranges::transform(files, std::inserter(rewritten, rewritten.end()), &OutputFile::path);
    for (auto output = outcome.outputs.rbegin(); output != outcome.outputs.rend(); ++output) {
        digests[stored_name(*output, job_.report.parent_path())] =
            rewritten.contains(*output) ? "" : digest_of_file(*output);
    }
    for (OutputFile& file : files) {
        file.write = [&digests, write = file.write,
                      name = stored_name(file.path, job_.report.parent_path())](const ByteSink& sink) {
            digests[name] = digest_of_stream([&](const ByteSink& digest) {
                write([&](std::string_view bytes) {
                    digest(bytes);
                    sink(bytes);
                });
            });
        };
    }
    OutputFile own{path_, [&](const ByteSink& sink) { sink(entry.dump()); }};
    if (job_.replaces_input) {
        // The entry must be in place before the input is gone, or a kill between the two would get it cleaned twice.
        // That takes a dry run, to know the digests.
        for (const OutputFile& file : files) {
            file.write([](std::string_view /*bytes*/) {});
        }
    }
    files.insert(job_.replaces_input ? files.begin() : files.end(), std::move(own));
    write_files(files);
}

}  // namespace footplant::batch
