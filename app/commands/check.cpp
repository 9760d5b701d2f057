#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/commands/baseline.h"
#include "app/commands/commands.h"
#include "app/output/console.h"
#include "app/output/depfile.h"
#include "app/output/junit.h"
#include "app/output/summary.h"
#include "footplant/batch/interrupt.h"
#include "footplant/batch/job.h"
#include "footplant/batch/side_files.h"

namespace footplant::app {
namespace {

std::vector<Violation> violations_of(const TakeResult& take, const Budget& budget) {
    const Measures& measures = take.before;
    std::vector<Violation> violations = {
        {"support", "m/s", measures.support, budget.support, measures.worst_support.value_or(Worst{})},
        {"slide", "m/s", measures.slide, budget.slide, measures.worst_slide.value_or(Worst{})},
        {"penetration", "m", measures.penetration, budget.penetration, measures.worst_penetration.value_or(Worst{})},
        {"pop", "rad/s2", measures.pop, budget.pop, measures.worst_pop.value_or(Worst{})},
        {"floor_gap", "m", measures.floor_gap, budget.floor_gap, measures.worst_floor_gap.value_or(Worst{})},
        {"past_limit", "rad", measures.past_limit, budget.past_limit, measures.worst_past_limit.value_or(Worst{})},
    };
    std::erase_if(violations, [](const Violation& violation) {
        return std::isnan(violation.value) || violation.value <= violation.budget;
    });
    const auto is_planted = [](const FootResult& foot) { return !foot.toe.empty() || !foot.heel.empty(); };
    if (take.motion == Motion::travelling && std::ranges::none_of(take.feet, is_planted)) {
        violations.push_back({.measure = "contacts", .worst = {.frames = {0, take.frames}}});
    }
    return violations;
}

Outcome check_job(const Job& job) {
    const std::unique_ptr<Document> document = load_input(job);
    const Result result = annotate_job(job, *document);
    Outcome outcome{.summary = summarise(result), .companions = document->companions()};
    for (std::size_t index = 0; index < result.takes.size(); ++index) {
        const TakeResult& take = result.takes[index];
        outcome.summary.takes[index].violations = violations_of(take, job.settings.resolve(take.name).budget);
    }
    return outcome;
}

ExitCode verdict_of(const Request& request, const std::vector<FinishedJob>& clips) {
    if (count_of(clips, Status::failed) > 0) {
        return ExitCode::failed;
    }
    const auto was_measured = [](const FinishedJob& clip) { return !clip.outcome.summary.takes.empty(); };
    if (request.shard.count == 1 && std::none_of(clips.begin(), clips.end(), was_measured)) {
        log(Level::error, "nothing to check: every file or take was skipped");
        return ExitCode::failed;
    }
    const auto is_over = [](const FinishedJob& clip) { return is_over_budget(clip.outcome); };
    return std::any_of(clips.begin(), clips.end(), is_over) ? ExitCode::over_budget : ExitCode::done;
}

std::optional<Baseline> baseline_of(const Request& request) {
    if (!request.baseline.empty() && !request.write_baseline.empty()) {
        throw Error("--baseline and --write-baseline cannot be combined; give one of them");
    }
    if (!request.baseline.empty() && !std::filesystem::is_regular_file(request.baseline)) {
        throw Error(request.baseline.string() + ": there is no such baseline; create it with --write-baseline");
    }
    const std::filesystem::path& path = request.baseline.empty() ? request.write_baseline : request.baseline;
    return path.empty() ? std::nullopt : std::optional(Baseline(path));
}

void apply_baseline(const Request& request, Baseline& baseline, std::vector<FinishedJob>& clips) {
    if (!request.write_baseline.empty()) {
        baseline.update(clips);
        baseline.write();
    }
    int removed = 0;
    for (FinishedJob& clip : clips) {
        removed += baseline.remove_accepted(clip);
    }
    log(Level::progress, fmt::format("the baseline accepts {} of the measures that are over budget", removed));
}

}  // namespace

ExitCode run_check(const Request& request) {
    if (!request.depfile.empty() && request.stamp.empty() && request.junit.empty()) {
        throw Error("--depfile needs a target; give --stamp or --junit");
    }
    const Plan plan = make_plan(request);
    check_depfile_names(request, plan);
    std::optional<Baseline> baseline = baseline_of(request);
    std::vector<FinishedJob> clips = run_batch(request, plan, check_job);
    if (baseline) {
        apply_baseline(request, *baseline, clips);
    }
    print_summary(request, clips);
    if (!request.junit.empty()) {
        const WriteGuard guard;
        write_side_file(request.junit, SideFile::junit, junit_xml(clips));
    }
    const ExitCode code = verdict_of(request, clips);
    write_build_files(request, plan, clips, code);
    return code;
}

}  // namespace footplant::app
