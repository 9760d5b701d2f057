#include "footplant/batch/clean_once.h"

#include <fmt/format.h>

#include <map>

#include "footplant/batch/digest.h"
#include "footplant/batch/unity_clips.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"
#include "footplant/pipeline.h"
#include "footplant/report/names.h"
#include "footplant/report/record.h"
#include "footplant/report/report.h"
#include "footplant/report/stored_feet.h"

namespace footplant::batch {
namespace {

std::string motion_settings_text(const Settings& settings) {
    std::string text;
    for (const Setting& setting : all_settings()) {
        const bool affects_motion = setting.group != Group::budget && setting.group != Group::exchange &&
                                    !setting.syntax.is_path && setting.name != "reader";
        if (affects_motion && setting.show(settings) != setting.show({})) {
            text += setting.name + '=' + setting.show(settings) + '\n';
        }
    }
    return text;
}

constexpr std::string_view already_cleaned = "already_cleaned";

/// Null if `cleaning` says nothing of that take and character.
const TakeResult* entry_for(const Result& cleaning, const TakeResult& take) {
    const auto is_same = [&](const TakeResult& other) {
        return other.index == take.index && as_utf8(other.character) == as_utf8(take.character);
    };
    // The samples of a batch, which may be very many, stand at their indices.
    if (take.index < std::ssize(cleaning.takes) && is_same(cleaning.takes[take.index])) {
        return &cleaning.takes[take.index];
    }
    const auto entry = std::ranges::find_if(cleaning.takes, is_same);
    return entry == cleaning.takes.end() ? nullptr : &*entry;
}

/// `recorded` with the feet of `take`, which a later release may find in greater number or under other names. A foot
/// that the record lacks has no contacts. Nothing if a recorded foot is none of them.
std::optional<TakeResult> with_feet_of(const TakeResult& take, TakeResult recorded) {
    std::vector<FootResult> feet(take.feet.size());
    std::map<std::string, std::string> new_names;
    for (FootResult& foot : recorded.feet) {
        const auto namesake =
            std::ranges::find(take.feet, foot.name, [](const FootResult& own) { return as_utf8(own.name); });
        const std::size_t index = foot_with_joints(joint_names(foot), take.feet)
                                      .value_or(static_cast<std::size_t>(namesake - take.feet.begin()));
        if (index == feet.size()) {
            return std::nullopt;
        }
        new_names[foot.name] = take.feet[index].name;
        feet[index] = std::move(foot);
    }
    // Legs are found in pairs, so a single foot that is missing was lost from the record.
    if (recorded.feet.empty() || (feet.size() - recorded.feet.size()) % 2 != 0) {
        return std::nullopt;
    }
    recorded.feet = std::move(feet);
    for (Warning& warning : recorded.warnings) {
        warning.foot = new_names[warning.foot];
    }
    for (Measures* measures : {&recorded.before, &*recorded.after}) {
        for (const auto place : {&Measures::worst_slide, &Measures::worst_penetration, &Measures::worst_pop,
                                 &Measures::worst_pose_change, &Measures::worst_support}) {
            if (std::optional<Worst>& worst = measures->*place) {
                worst->foot = new_names[worst->foot];
            }
        }
    }
    return recorded;
}

std::vector<FootLabels> labels_of(const TakeResult& take) {
    std::vector<FootLabels> labels;
    labels.reserve(take.feet.size());
    for (const FootResult& foot : take.feet) {
        labels.push_back({{foot.toe.begin(), foot.toe.end()}, {foot.heel.begin(), foot.heel.end()}});
    }
    return labels;
}

/// Puts what the report says into `take`, which keeps what no report holds: its joints' indices, speeds and paths.
void restore(TakeResult& take, const TakeResult& recorded) {
    static_cast<Analysis&>(take) = recorded;
    for (std::size_t leg = 0; leg < take.feet.size(); ++leg) {
        take.feet[leg].toe = recorded.feet[leg].toe;
        take.feet[leg].heel = recorded.feet[leg].heel;
        take.feet[leg].steps = recorded.feet[leg].steps;
    }
    for (SupportResult& support : take.supports) {
        const auto entry = std::ranges::find(recorded.supports, as_utf8(support.name), &SupportResult::name);
        support.contacts = entry == recorded.supports.end() ? std::vector<Contact>() : entry->contacts;
    }
    take.ranges = recorded.ranges;
    take.before = recorded.before;
    take.after = recorded.after;
    take.changed = recorded.changed;
    take.warnings = recorded.warnings;
    take.outcome = recorded.outcome;
    take.reason = recorded.reason;
    take.corrected = recorded.corrected;
    take.slides = take.slides || recorded.slides;
}

/// Whether `earlier` changed some take, and `result` has changed none of those again.
bool is_still_in_effect(const Result& earlier, const Result& result) {
    const auto was_changed = [](const TakeResult& take) { return take.changed || take.reason == already_cleaned; };
    return earlier.settings_digest != result.settings_digest && std::ranges::any_of(earlier.takes, was_changed) &&
           std::ranges::none_of(result.takes, [&](const TakeResult& take) {
               const TakeResult* entry = entry_for(earlier, take);
               return take.changed && entry != nullptr && was_changed(*entry);
           });
}

}  // namespace

std::filesystem::path report_beside(const Job& job) {
    return report_of(job.input.path);
}

std::vector<Result> cleanings_in(const std::filesystem::path& report) {
    std::error_code absent;
    return std::filesystem::is_regular_file(report, absent) ? cleaning_records(read_file(report))
                                                            : std::vector<Result>();
}

CleaningHistory::CleaningHistory(const Job& job, const Document& document, const std::string& input_digest)
    : job_(job), document_(document), cleanings_(cleanings_in(report_beside(job))) {
    std::erase_if(cleanings_, [&](const Result& cleaning) { return cleaning.clip_digest != input_digest; });
}

/// Of the settings that shape the motion and are not at their defaults, so that it holds in later releases.
/// `written` is the result that is about to be written, or null for the files as they are.
std::string CleaningHistory::digest_of_settings(const Result* written) const {
    const std::vector<TakeInfo>& takes = document_.takes();
    const std::string of_file = motion_settings_text(job_.settings.resolve());
    std::string text = of_file;
    for (std::size_t take = 0; take < takes.size(); ++take) {
        if (const std::string own = motion_settings_text(job_.settings.resolve(takes[take].name)); own != of_file) {
            text += std::to_string(take) + ':' + own;
        }
    }
    // Not the bytes of the .meta, most of which have nothing to do with motion.
    for (const auto& [take, cuts] : read_unity_clips(job_.meta, takes).cuts) {
        for (const auto& [frames, loops] : cuts) {
            text += fmt::format("cut={}:{}:{}:{}", take, frames.start, frames.end, loops);
        }
    }
    for (const std::filesystem::path& path : job_.labels.paths) {
        // The job's own report is written again by every run, so only the contacts in it can count.
        if (std::error_code absent; std::filesystem::equivalent(path, job_.report, absent)) {
            const std::string report = written != nullptr ? report_json(*written) : read_file(path);
            text += "contacts=" + ReportLabels(report, path.string(), takes).takes_json(takes);
        } else {
            text += "contacts=" + digest_of_file(path);
        }
    }
    for (const std::filesystem::path& path : job_.labels.corrections) {
        text += "corrections=" + digest_of_file(path);
    }
    for (const std::filesystem::path& path :
         !has_clip_extension(job_.input.path) ? document_.companions() : std::vector<std::filesystem::path>()) {
        text += "read with=" + digest_of_file(path);
    }
    return digest_of(text);
}

std::optional<Result> CleaningHistory::lookup(Options options) const {
    const auto cleaning = cleanings_.empty()
                              ? cleanings_.end()
                              : std::ranges::find(cleanings_, digest_of_settings(nullptr), &Result::settings_digest);
    if (cleaning == cleanings_.end()) {
        return std::nullopt;
    }
    const auto recorded = [&](const TakeResult& take) {
        const TakeResult* entry = entry_for(*cleaning, take);
        std::optional<TakeResult> fitted =
            entry == nullptr || entry->frames != take.frames ? std::nullopt : with_feet_of(take, *entry);
        if (!fitted) {
            throw Error(
                fmt::format("{} shows that the clip is already cleaned, but its entry for take {} is damaged; "
                            "restore that report, or delete it to clean the clip again",
                            report_beside(job_).string(), excerpt(take.name)));
        }
        return std::move(*fitted);
    };
    options.labels = [&](const TakeResult& take) { return std::optional(labels_of(recorded(take))); };
    Result result = annotate(document_, options);
    result.corrections = cleaning->corrections;
    for (TakeResult& take : result.takes) {
        restore(take, recorded(take));
        if (!job_.replaces_input && take.changed) {
            take.changed = false;
            take.outcome = TakeOutcome::left;
            take.reason = already_cleaned;
        }
    }
    return result;
}

void CleaningHistory::record(Result& result) const {
    for (const OutputFile& file : document_.outputs(job_.output)) {
        result.output_digests.push_back(digest_of_stream(file.write));
    }
    result.clip_digest = result.output_digests.back();
    result.settings_digest = digest_of_settings(&result);
    if (job_.replaces_input) {
        result.output_digests.clear();
    }
    for (const Result& earlier : cleanings_) {
        if (is_still_in_effect(earlier, result)) {
            Result& kept = result.earlier.emplace_back(earlier);
            kept.clip_digest = result.clip_digest;
            kept.output_digests.clear();
        }
    }
}

}  // namespace footplant::batch
