#include "footplant/batch/job.h"

#include <fmt/format.h>

#include "footplant/batch/cache.h"
#include "footplant/batch/clean_once.h"
#include "footplant/batch/pages.h"
#include "footplant/batch/side_files.h"
#include "footplant/batch/unity_clips.h"
#include "footplant/io/encoding.h"
#include "footplant/pipeline.h"
#include "footplant/report/csv.h"
#include "footplant/report/curves.h"
#include "footplant/report/events.h"
#include "footplant/report/npy.h"
#include "footplant/report/report.h"
#include "footplant/report/root_file.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

Options options_of(const Job& job, const UnityClips& unity) {
    Options options = job.settings.resolve().options;
    options.spread = job.spread;
    options.on_stage = [&job](Stage /*stage*/) { job.on_work(); };
    options.on_take = job.on_take;
    options.finds_root_motion = job.settings.resolve().exports.root;
    options.take_settings = [&job, &unity](const std::string& name) {
        TakeOptions take = job.settings.resolve(name).options.take;
        if (const auto cuts = unity.cuts.find(name); cuts != unity.cuts.end()) {
            take.cuts = cuts->second;
        }
        return take;
    };
    return options;
}

Result with_warnings(Result result, const UnityClips& unity) {
    result.warnings.insert(result.warnings.end(), unity.warnings.begin(), unity.warnings.end());
    return result;
}

Result clean_job(const Job& job, const Exports& exports, Document& document, const std::string& input_digest) {
    const UnityClips unity = read_unity_clips(job.meta, document.takes());
    const Options options = options_of(job, unity);
    const CleaningHistory history(job, document, input_digest);
    std::optional<Result> earlier = history.lookup(options);
    Result result =
        with_warnings(earlier ? std::move(*earlier)
                              : run_with_labels(job.labels, document, options,
                                                [&](const Options& labelled) { return clean(document, labelled); }),
                      unity);
    if (exports.curves && document.holds_curves()) {
        add_contact_curves(document, result);
    } else if (exports.curves) {
        result.warnings.push_back(
            {"no_curves",
             "only FBX files can hold contact curves, so none were added; use --emit events or --emit csv instead"});
    }
    history.record(result);
    return result;
}

/// Its report may replace that of a cleaning, which is all that shows the clip beside it to be cleaned, and ours.
Result label_job(const Job& job, const Document& document) {
    Result result = annotate_job(job, document);
    result.earlier = cleanings_in(job.report);
    return result;
}

OutputFile file_of(fs::path path, std::string bytes) {
    return {std::move(path), [bytes = std::move(bytes)](const ByteSink& sink) { sink(bytes); }};
}

/// The exports, and last the report.
std::vector<OutputFile> contact_files(const Job& job, const Exports& exports, const Document& document,
                                      const Result& result, const std::string& input_digest) {
    std::vector<OutputFile> files;
    const std::string stem = export_stem(job);
    if (exports.npy) {
        const NpyEndings endings(document.takes());
        for (const TakeResult& take : result.takes) {
            files.push_back(file_of(stem + endings.of(take), contacts_npy(take)));
        }
    }
    if (exports.csv) {
        files.push_back(file_of(stem + ".csv", contacts_csv(result)));
    }
    if (exports.events || exports.support_events) {
        files.push_back(file_of(events_file_of(job), events_json(result, document.takes(), exports.support_events)));
    }
    if (exports.root) {
        const fs::path beside = root_file_of(job.input.path);
        const std::string& digest = result.clip_digest.empty() ? input_digest : result.clip_digest;
        const std::string earlier = has_content(beside) ? saved_text(read_file(beside)) : "";
        files.push_back(
            file_of(root_file_of(job.output), root_json(result, document.takes(), digest, earlier, input_digest)));
    }
    files.push_back(file_of(job.report, report_json(result, job.spread)));
    return files;
}

Result annotate_whole_takes(const Job& job, const Document& document) {
    const UnityClips none;
    Options options = options_of(job, none);
    options.take_settings = [settings = options.take_settings](const std::string& name) {
        TakeOptions take = settings(name);
        take.ranges.clear();
        return take;
    };
    return run_with_labels(job.labels, document, options,
                           [&](const Options& labelled) { return annotate(document, labelled); });
}

/// `source` is the input's bytes, if `document` has been cleaned and no longer shows it.
OutputFile page_file(const Request& request, const Job& job, const Document& document, const Result& result,
                     std::string source) {
    const std::unique_ptr<Document> original =
        request.command == Command::clean ? parse_input(job, std::move(source)) : nullptr;
    const Document& input = original ? *original : document;
    Invocation invocation = invocation_of(request, job);
    if (const std::optional<ReportLabels> corrections = read_corrections(job.labels, input)) {
        invocation.corrections = corrections->takes_json(input.takes(), true);
    }
    if (std::ranges::any_of(result.takes, [](const TakeResult& take) { return !take.ranges.empty(); })) {
        invocation.without_ranges = annotate_whole_takes(job, input).takes;
    }
    return file_of(page_of(job), clip_page(input, original ? &document : nullptr, result, invocation));
}

Outcome write_outputs(const Request& request, WriteGate& gate, const Job& job, Document& document,
                      const CacheEntry& cache, std::string source_for_page) {
    const bool cleans = request.command == Command::clean;
    const Exports exports = job.settings.resolve().exports;
    const Result result = cleans ? clean_job(job, exports, document, cache.input_digest()) : label_job(job, document);
    Outcome outcome{.summary = summarise(result), .companions = document.companions()};

    // The main output goes last: once it is there, so is all that belongs with it.
    std::vector<OutputFile> files = contact_files(job, exports, document, result, cache.input_digest());
    if (request.preview) {
        files.insert(files.begin(), page_file(request, job, document, result, std::move(source_for_page)));
    }
    if (cleans) {
        const std::vector<OutputFile> clip = document.outputs(job.output);
        files.insert(files.end(), clip.begin(), clip.end());
    }
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
        outcome.outputs.push_back(file->path);
    }
    const Words cached = cleans ? cache.earlier_outputs() : Words();
    cache.write(gate.approve(job, std::move(files), cache.input_digest(), cached), outcome, document.takes());
    return outcome;
}

}  // namespace

Result annotate_job(const Job& job, const Document& document) {
    const UnityClips unity = read_unity_clips(job.meta, document.takes());
    return with_warnings(run_with_labels(job.labels, document, options_of(job, unity),
                                         [&](const Options& options) { return annotate(document, options); }),
                         unity);
}

Outcome write_job(const Request& request, const Plan& plan, const Job& job) {
    std::string source = read_file(job.input.path);
    const CacheEntry cache(request, plan, job, source);
    if (std::optional<Outcome> earlier = cache.lookup()) {
        return std::move(*earlier);
    }
    std::string source_for_page = request.preview && request.command == Command::clean ? source : "";
    const std::unique_ptr<Document> document = parse_input(job, std::move(source));
    try {
        return write_outputs(request, *plan.gate, job, *document, cache, std::move(source_for_page));
    } catch (const NothingToClean& reason) {
        // Props outnumber clips in many projects, and a rerun should not parse them all again.
        Outcome outcome{.status = Status::skipped, .message = reason.what(), .companions = document->companions()};
        if (!job.input.is_named) {
            cache.write({}, outcome, document->takes());
        }
        return outcome;
    }
}

}  // namespace footplant::batch
