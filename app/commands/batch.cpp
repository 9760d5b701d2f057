#include "app/commands/batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/output/console.h"
#include "app/output/summary.h"
#include "footplant/batch/interrupt.h"

namespace footplant::app {
namespace {

Outcome excluded(const Job& job) {
    Outcome outcome{.status = Status::excluded};
    for (const Assignment* assignment : job.settings.assignments()) {
        if (assignment->setting->name == "skip") {
            outcome.message = fmt::format("{}: skip is set at {}", job.input.path.string(), assignment->origin);
        }
    }
    return outcome;
}

Outcome attempt(const Job& job, const std::function<Outcome(const Job&)>& work) {
    const std::string path = job.input.path.string();
    const auto failed = [&](const std::string& cause) {
        return Outcome{.status = Status::failed, .message = cause.starts_with(path) ? cause : path + ": " + cause};
    };
    try {
        if (job.settings.resolve().options.take.skip) {
            return excluded(job);
        }
        return job.input.problem.empty() ? work(job) : failed(job.input.problem);
    } catch (const NothingToClean& reason) {
        return {.status = Status::skipped, .message = reason.what()};
    } catch (const std::bad_alloc&) {
        return failed("out of memory; try a lower -j, or --reader native");
    } catch (const std::exception& error) {
        return failed(error.what());
    }
}

/// Unless `each` is wanted, warnings of one code are logged as one.
void log_warnings(const std::string& subject, const std::vector<Warning>& warnings, bool each) {
    for (auto warning = warnings.begin(); warning != warnings.end(); ++warning) {
        const auto is_alike = [&](const Warning& other) { return !each && other.code == warning->code; };
        if (std::none_of(warnings.begin(), warning, is_alike)) {
            const auto more = std::count_if(warning + 1, warnings.end(), is_alike);
            log(Level::warning, fmt::format("{}: {}{}", subject, warning_text(*warning),
                                            more > 0 ? fmt::format(" (and {} more in the report)", more) : ""));
        }
    }
}

void log_outcome(const Request& request, const Job& job, const Outcome& outcome) {
    if (outcome.status == Status::failed) {
        log(Level::error, outcome.message);
    }
    if (const auto corrected = std::ranges::count(outcome.summary.takes, true, &TakeSummary::corrected);
        corrected > 0) {
        log(Level::progress, fmt::format("{}: {} corrected {} from {}", job.input.path.string(), corrected,
                                         corrected == 1 ? "take" : "takes", job.labels.corrections.front().string()));
    }
    if (outcome.status != Status::done || request.command == Command::inspect) {
        return;
    }
    const std::string path = job.input.path.string();
    const std::vector<TakeSummary>& takes = outcome.summary.takes;
    log_warnings(path, outcome.summary.warnings, request.verbose);
    for (const TakeSummary& take : takes) {
        log_warnings(takes.size() > 1 ? fmt::format("{} [{}]", path, take_label(take.name, take.character)) : path,
                     take.warnings, request.verbose);
    }
}

}  // namespace

std::vector<FinishedJob> run_batch(const Request& request, const Plan& plan,
                                   const std::function<Outcome(const Job&)>& work) {
    std::vector<FinishedJob> clips(plan.jobs.size());
    Progress progress(clips.size());
    spread_over(static_cast<int>(clips.size()), plan.spread, [&](int index) {
        if (is_interrupted()) {
            return;
        }
        const Job& job = plan.jobs[index];
        Outcome outcome = attempt(job, work);
        if (outcome.status == Status::skipped && (job.input.is_named || request.strict)) {
            outcome.status = Status::failed;
        }
        log_outcome(request, job, outcome);
        progress.advance(fmt::format("{} {}", name_of(outcome.status), job.input.name.generic_string()),
                         outcome.status == Status::done);
        clips[index] = {&job, std::move(outcome)};
    });
    return clips;
}

std::size_t count_of(const std::vector<FinishedJob>& clips, Status status) {
    return std::count_if(clips.begin(), clips.end(),
                         [&](const FinishedJob& clip) { return clip.outcome.status == status; });
}

ExitCode exit_code_of(const Request& request, const std::vector<FinishedJob>& clips) {
    if (count_of(clips, Status::failed) > 0) {
        return ExitCode::failed;
    }
    // A shard cannot know what the others found.
    if (request.shard.count == 1 && count_of(clips, Status::skipped) > 0 &&
        count_of(clips, Status::done) + count_of(clips, Status::up_to_date) == 0) {
        log(Level::error, "nothing to process: no file has both animation and legs");
        return ExitCode::failed;
    }
    return ExitCode::done;
}

}  // namespace footplant::app
