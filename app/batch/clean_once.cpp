#include "app/batch/clean_once.h"

#include <fmt/format.h>

#include "app/batch/digest.h"
#include "app/batch/unity_clips.h"
#include "footplant/io/encoding.h"
#include "footplant/pipeline.h"
#include "footplant/report/names.h"
#include "footplant/report/record.h"

namespace footplant::app {
namespace {

std::string shaping_text(const Settings& settings) {
    std::string text;
    for (const Setting& setting : all_settings()) {
        const bool shapes = setting.group != Group::budget && setting.group != Group::exchange &&
                            !setting.syntax.is_path && setting.name != "reader";
        if (shapes && setting.show(settings) != setting.show({})) {
            text += setting.name + '=' + setting.show(settings) + '\n';
        }
    }
    return text;
}

}  // namespace

std::filesystem::path report_beside(const Job& job) {
    return std::filesystem::path(job.input.path).concat(report_suffix);
}

std::string digest_of_clip(const Document& document) {
    return digest_of_stream([&](const ByteSink& sink) {
        for (const OutputFile& file : document.outputs(document.path())) {
            file.write(sink);
        }
    });
}

std::string digest_of_settings(const Job& job, const Document& document) {
    const std::string of_file = shaping_text(job.settings.resolve());
    std::string text = of_file;
    for (std::size_t take = 0; take < document.takes().size(); ++take) {
        if (const std::string own = shaping_text(job.settings.resolve(document.takes()[take].name)); own != of_file) {
            text += std::to_string(take) + ':' + own;
        }
    }
    // Not the bytes of the .meta, most of which have nothing to do with motion.
    for (const auto& [take, cuts] : read_unity_clips(job.meta, document.takes()).cuts) {
        for (const auto& [frames, loops] : cuts) {
            text += fmt::format("cut={}:{}:{}:{}", take, frames.start, frames.end, loops);
        }
    }
    for (const std::filesystem::path& path : job.labels.paths) {
        text += "contacts=" + digest_of_file(path);
    }
    for (const std::filesystem::path& path : job.labels.corrections) {
        text += "corrections=" + digest_of_file(path);
    }
    for (const std::filesystem::path& path :
         has_array_extension(job.input.path) ? document.companions() : std::vector<std::filesystem::path>()) {
        text += "read with=" + digest_of_file(path);
    }
    return digest_of(text);
}

std::optional<Result> result_if_cleaned(const Job& job, Document& document, Options options) {
    const std::filesystem::path report = report_beside(job);
    if (std::error_code absent; !std::filesystem::is_regular_file(report, absent)) {
        return std::nullopt;
    }
    const std::optional<Result> record = cleaning_record(read_file(report));
    if (!record || record->settings_digest != digest_of_settings(job, document) ||
        record->clip_digest != digest_of_clip(document)) {
        return std::nullopt;
    }
    options.take_settings = [settings = options.take_settings](const std::string& name) {
        TakeOptions take = settings(name);
        take.strength = 0;
        return take;
    };
    Result result = run_with_labels({.paths = {report}, .corrections = job.labels.corrections}, document, options,
                                    [&](const Options& labelled) { return clean(document, labelled); });
    for (TakeResult& take : result.takes) {
        take.reason = "already_cleaned";
        for (const TakeResult& earlier : record->takes) {
            if (earlier.index == take.index && earlier.character == as_utf8(take.character)) {
                take.before = earlier.before;
            }
        }
    }
    return result;
}

}  // namespace footplant::app
