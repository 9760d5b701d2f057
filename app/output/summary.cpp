#include "app/output/summary.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "app/output/console.h"
#include "app/output/escape.h"
#include "app/output/table.h"
#include "footplant/batch/outcome_json.h"
#include "footplant/io/encoding.h"
#include "footplant/io/platform.h"
#include "footplant/report/wording.h"
#include "footplant/settings/codecs.h"

namespace footplant::app {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr std::array all_statuses = {Status::done, Status::up_to_date, Status::skipped, Status::excluded,
                                     Status::failed};

std::tuple<bool, bool, double> severity(const Outcome& outcome) {
    double worst = -1;
    for (const TakeSummary& take : outcome.summary.takes) {
        // Rounded as in the cache, so that a rerun gives the same order.
        const double support = rounded_for_report(take.after.value_or(take.before).support);
        worst = std::max(worst, std::isnan(support) ? sound_support : support);
    }
    return {outcome.status == Status::failed, is_over_budget(outcome), worst};
}

/// Failures, then clips over budget, then the others by the support that is left, and last the skipped. A support
/// that was not measured comes before those that are known not to slide.
std::vector<const FinishedJob*> worst_first(const std::vector<FinishedJob>& clips) {
    std::multimap<decltype(severity({})), const FinishedJob*, std::greater<>> ranked;
    for (const FinishedJob& clip : clips) {
        ranked.emplace(severity(clip.outcome), &clip);
    }
    std::vector<const FinishedJob*> order;
    order.reserve(clips.size());
    for (const auto& [rank, clip] : ranked) {
        order.push_back(clip);
    }
    return order;
}

std::size_t count_over_budget(const std::vector<FinishedJob>& clips) {
    return std::count_if(clips.begin(), clips.end(),
                         [](const FinishedJob& clip) { return is_over_budget(clip.outcome); });
}

std::size_t count_unmeasured(const std::vector<FinishedJob>& clips) {
    std::size_t takes = 0;
    for (const FinishedJob& clip : clips) {
        takes += std::ranges::count(clip.outcome.summary.takes, false, is_measured);
    }
    return takes;
}

std::string clip_label(const FinishedJob& clip, const TakeSummary& take) {
    const std::string name = clip.job->input.name.generic_string();
    return clip.outcome.summary.takes.size() > 1 ? fmt::format("{} [{}]", name, take_label(take.name, take.character))
                                                 : name;
}

Row take_row(const FinishedJob& clip, const TakeSummary& take) {
    const auto in_centimetres = [](double speed) { return measure_text(speed * 100, 1); };
    std::set<std::string> notes;
    for (const auto* warnings : {&clip.outcome.summary.warnings, &take.warnings}) {
        for (const Warning& warning : *warnings) {
            notes.insert(warning.code);
        }
    }
    if (take.corrected) {
        notes.insert("corrected");
    }
    Row row = {clip_label(clip, take)};
    for (const auto measure : {&Measures::support, &Measures::slide}) {
        row.push_back(in_centimetres(take.before.*measure));
        if (take.after) {
            row.push_back(in_centimetres((*take.after).*measure));
        }
    }
    row.insert(row.end(), {std::to_string(take.contacts), take.motion + (take.loop ? " loop" : "")});
    if (take.after) {
        row.push_back(outcome_text(take.outcome, take.reason));
    }
    row.push_back(join({notes.begin(), notes.end()}, ", "));
    return row;
}

std::string clip_table(const Request& request, const std::vector<const FinishedJob*>& clips) {
    const bool has_after = request.command == Command::clean;
    std::vector<Row> rows = {
        has_after ? Row{"clip", "support", "after", "slide", "after", "contacts", "motion", "outcome", "notes"}
                  : Row{"clip", "support", "slide", "contacts", "motion", "notes"}};
    for (const FinishedJob* clip : clips) {
        if (clip->outcome.status == Status::failed) {
            rows.push_back({clip->job->input.name.generic_string(), "failed"});
        }
        for (const TakeSummary& take : clip->outcome.summary.takes) {
            rows.push_back(take_row(*clip, take));
        }
    }
    // On a terminal the worst clips would scroll out of sight.
    constexpr std::size_t screenful = 40;
    std::string rest;
    if (rows.size() > screenful && is_terminal(stdout) && !request.verbose) {
        rest = fmt::format("and {} more; -v lists them all\n", rows.size() - screenful);
        rows.resize(screenful);
    }
    constexpr const char* key =
        "Mean sliding in cm/s: \"support\" is of the supporting foot, and \"slide\" of the toes during contacts.\n";
    return rows.size() == 1 ? "" : table_text(std::move(rows), has_after ? "<>>>>><<<" : "<>>><<") + rest + key;
}

std::string violation_lines(const std::vector<const FinishedJob*>& clips) {
    std::string text;
    for (const FinishedJob* clip : clips) {
        for (const TakeSummary& take : clip->outcome.summary.takes) {
            for (const Violation& violation : take.violations) {
                text += printable(fmt::format("over budget: {}: take \"{}\": {}", clip->job->input.path.string(),
                                              take_label(take.name, take.character), violation_text(violation))) +
                        '\n';
            }
        }
    }
    return text;
}

std::string unmeasured_line(Command command, const std::vector<FinishedJob>& clips) {
    const std::size_t takes = command == Command::check ? count_unmeasured(clips) : 0;
    return takes == 0 ? "" : fmt::format("{} {} {}\n", takes, takes == 1 ? "take" : "takes", unmeasured_text);
}

std::string totals_line(Command command, const std::vector<FinishedJob>& clips) {
    const std::array verbs = {"processed", "labelled", "checked", "inspected"};
    Words parts = {fmt::format("{} {}", count_of(clips, Status::done), verbs.at(static_cast<std::size_t>(command)))};
    for (const auto& [count, words] :
         {std::pair{count_of(clips, Status::up_to_date), "up to date"},
          {count_over_budget(clips), "over budget"},
          {count_of(clips, Status::skipped) + count_of(clips, Status::excluded), "skipped"},
          {count_of(clips, Status::failed), "failed"}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{} {}", count, words));
        }
    }
    return "Files: " + join(parts, ", ") + '\n';
}

std::string summary_text(const Request& request, const std::vector<FinishedJob>& clips, const Paths& orphans) {
    const std::vector<const FinishedJob*> order = worst_first(clips);
    std::string verdicts = violation_lines(order) + unmeasured_line(request.command, clips);
    if (request.quiet) {
        return verdicts;
    }
    std::string text = clip_table(request, order);
    for (const FinishedJob& clip : clips) {
        if (clip.outcome.status == Status::skipped || clip.outcome.status == Status::excluded) {
            text += "skipped: " + printable(clip.outcome.message) + '\n';
        }
    }
    for (const std::filesystem::path& orphan : orphans) {
        text +=
            "old output kept (its input is gone, or it is no longer exported): " + printable(orphan.string()) + '\n';
    }
    return text + verdicts + totals_line(request.command, clips);
}

Json paths_to_json(const Paths& paths) {
    Json list = Json::array();
    for (const std::filesystem::path& path : paths) {
        list.push_back(as_utf8(with_slashes(path)));
    }
    return list;
}

std::string summary_json(const Request& request, const std::vector<FinishedJob>& clips, const Paths& orphans) {
    Json json;
    json["schema"] = "footplant.summary/1";
    for (const Status status : all_statuses) {
        json["totals"][std::string(name_of(status))] = count_of(clips, status);
    }
    if (request.command == Command::check) {
        json["totals"]["over_budget"] = count_over_budget(clips);
        json["totals"]["takes_not_judged"] = count_unmeasured(clips);
    }
    Json& list = json["clips"] = Json::array();
    for (const FinishedJob* clip : worst_first(clips)) {
        Json& entry = list.emplace_back();
        entry["name"] = as_utf8(clip->job->input.name.generic_string());
        entry["input"] = as_utf8(with_slashes(clip->job->input.path));
        entry["status"] = name_of(clip->outcome.status);
        if (!clip->outcome.message.empty()) {
            entry["message"] = as_utf8(clip->outcome.message);
        }
        entry["outputs"] = paths_to_json(clip->outcome.outputs);
        entry.update(summary_to_json(clip->outcome.summary));
    }
    json["orphans"] = paths_to_json(orphans);
    return json.dump(2) + '\n';
}

}  // namespace

void print_summary(const Request& request, const std::vector<FinishedJob>& clips, const Paths& orphans) {
    print(request.json ? summary_json(request, clips, orphans) : summary_text(request, clips, orphans));
}

std::string measure_text(double value, int decimals, std::string_view unit) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}{}", value, decimals, unit);
}

std::string warning_text(const Warning& warning) {
    Words place;
    if (!warning.foot.empty()) {
        place.push_back(warning.foot + " foot");
    }
    if (warning.end > warning.start) {
        place.push_back(fmt::format("frames {}:{}", warning.start, warning.end));
    }
    return fmt::format("{}{}{} [{}]", join(place, ", "), place.empty() ? "" : ": ", warning.message, warning.code);
}

std::string violation_text(const Violation& violation) {
    const Worst& worst = violation.worst;
    if (violation.measure == "contacts") {
        return "the character travels over the ground but no foot is ever planted; check the speed of its root";
    }
    std::string flag = violation.measure;
    std::ranges::replace(flag, '_', '-');
    return fmt::format("{} is {:.4g} {}, over --max-{} {}{}; worst on the {} foot, frames {}:{}", violation.measure,
                       violation.value, violation.unit, flag, violation.budget,
                       violation.accepted ? fmt::format(" and the baseline's {}", *violation.accepted) : "", worst.foot,
                       worst.frames.start, worst.frames.end);
}

}  // namespace footplant::app
