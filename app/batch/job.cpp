#include "app/batch/job.h"

#include <fmt/format.h>

#include "app/batch/cache.h"
#include "app/batch/clean_once.h"
#include "app/batch/pages.h"
#include "footplant/pipeline.h"
#include "footplant/report/csv.h"
#include "footplant/report/curves.h"
#include "footplant/report/npy.h"
#include "footplant/report/report.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

Options options_of(const Job& job) {
    Options options = job.settings.resolve().options;
    options.take_settings = [&job](const std::string& take) { return job.settings.resolve(take).options.take; };
    return options;
}

Result clean_job(const Job& job, const Exports& exports, Document& document) {
    std::optional<Result> earlier = result_if_cleaned(job, document, options_of(job));
    Result result = earlier ? std::move(*earlier)
                            : run_with_labels(job.labels, document, options_of(job),
                                              [&](const Options& options) { return clean(document, options); });
    if (exports.curves && document.holds_curves()) {
        add_contact_curves(document, result);
    } else if (exports.curves) {
        result.warnings.push_back({"no_curves", "only an FBX can hold contact curves, so none were added"});
    }
    result.clip_digest = digest_of_clip(document);
    result.settings_digest = digest_of_settings(job, document);
    return result;
}

OutputFile file_of(fs::path path, std::string bytes) {
    return {std::move(path), [bytes = std::move(bytes)](const ByteSink& sink) { sink(bytes); }};
}

/// The exports, and last the report.
std::vector<OutputFile> contact_files(const Job& job, const Exports& exports, const Document& document,
                                      const Result& result) {
    std::vector<OutputFile> files;
    const std::string stem = fs::path(job.report).replace_extension().string();
    if (exports.npy) {
        for (const TakeResult& take : result.takes) {
            files.push_back(file_of(stem + npy_ending(document.takes(), take), contacts_npy(take)));
        }
    }
    if (exports.csv) {
        files.push_back(file_of(stem + ".csv", contacts_csv(result)));
    }
    files.push_back(file_of(job.report, report_json(result)));
    return files;
}

/// The plan guards the clips themselves. Their companions are known only once they are read.
void guard_companions(const std::vector<OutputFile>& files, const std::vector<fs::path>& companions) {
    for (const OutputFile& file : files) {
        for (const fs::path& companion : companions) {
            if (std::error_code absent; fs::equivalent(file.path, companion, absent)) {
                throw Error(
                    fmt::format("{}: the output would replace this part of the input; choose another folder "
                                "for -o",
                                companion.string()));
            }
        }
    }
}

/// `source` is the input's bytes, if `document` has been cleaned and no longer shows it.
OutputFile page_file(const Request& request, const Job& job, const Document& document, const Result& result,
                     std::string source) {
    const std::unique_ptr<Document> original =
        request.command == Command::clean ? parse_document(std::move(source), job.input.path) : nullptr;
    return file_of(fs::path(job.output).concat(page_suffix),
                   clip_page(original ? *original : document, original ? &document : nullptr, result,
                             invocation_of(request, job)));
}

Outcome write_outputs(const Request& request, const Job& job, Document& document, const CacheEntry& cache,
                      std::string source_for_page) {
    const bool cleans = request.command == Command::clean;
    const Exports exports = job.settings.resolve().exports;
    const Result result = cleans ? clean_job(job, exports, document) : annotate_job(job, document);
    Outcome outcome{.summary = summarise(result), .companions = document.companions()};

    // The main output goes last: once it is there, so is all that belongs with it.
    std::vector<OutputFile> files = contact_files(job, exports, document, result);
    if (request.preview) {
        files.insert(files.begin(), page_file(request, job, document, result, std::move(source_for_page)));
    }
    if (cleans) {
        const std::vector<OutputFile> clip = document.outputs(job.output);
        files.insert(files.end(), clip.begin(), clip.end());
    }
    if (!job.replaces_input) {
        guard_companions(files, outcome.companions);
    }
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
        outcome.outputs.push_back(file->path);
    }
    cache.write(std::move(files), outcome, document.takes());
    return outcome;
}

}  // namespace

Result annotate_job(const Job& job, const Document& document) {
    return run_with_labels(job.labels, document, options_of(job),
                           [&](const Options& options) { return annotate(document, options); });
}

Outcome write_job(const Request& request, const Plan& plan, const Job& job) {
    std::string source = read_file(job.input.path);
    const CacheEntry cache(request, plan, job, source);
    if (std::optional<Outcome> earlier = cache.recall()) {
        return std::move(*earlier);
    }
    std::string source_for_page = request.preview && request.command == Command::clean ? source : "";
    const std::unique_ptr<Document> document = parse_document(std::move(source), job.input.path);
    try {
        return write_outputs(request, job, *document, cache, std::move(source_for_page));
    } catch (const NothingToClean& reason) {
        // Props outnumber clips in many projects, and a rerun should not parse them all again.
        Outcome outcome{.status = Status::skipped, .message = reason.what(), .companions = document->companions()};
        if (!job.input.is_named) {
            cache.write({}, outcome, document->takes());
        }
        return outcome;
    }
}

}  // namespace footplant::app
