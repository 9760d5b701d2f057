#include "footplant/core/clean_clip.h"

#include <utility>

#include "footplant/core/analysis/root_motion.h"
#include "footplant/core/describe.h"
#include "footplant/core/outcome.h"
#include "footplant/core/repair/swaps.h"
#include "footplant/core/repair_take.h"
#include "footplant/core/rig/find_rig.h"
#include "footplant/core/verify/fallback.h"

namespace footplant {
namespace {

struct AnalysedTake {
    TakeResult result;
    std::vector<SegmentAnalysis> segments;
    bool has_given_labels = false;
};

/// Those of the hooks of `options`.
GivenLabels labels_of(const Take& take, const TakeResult& result, const Options& options) {
    GivenLabels labels{options.labels ? options.labels(result) : std::nullopt,
                       options.support_labels ? options.support_labels(result) : std::nullopt};
    const auto check_count = [&](std::size_t own, std::size_t given, const std::string& many, const std::string& one) {
        if (given != own) {
            throw Error(take.place + "it has " + std::to_string(own) + ' ' + many + ", and the labels have " +
                        std::to_string(given) + "; give one entry for each " + one);
        }
    };
    const auto check_ranges = [&](const std::vector<FrameRange>& ranges, const std::string& owner) {
        int earliest = 0;
        for (const FrameRange range : ranges) {
            if (std::exchange(earliest, range.end) > range.start || range.start > range.end ||
                range.end > take.info.frames) {
                throw Error(take.place + "the labels of a " + owner + " must be sorted, apart and within its " +
                            std::to_string(take.info.frames) + " frames");
            }
        }
    };
    if (labels.feet) {
        check_count(result.feet.size(), labels.feet->size(), "feet", "foot");
        for (const FootLabels& foot : *labels.feet) {
            check_ranges(foot.toe, "foot");
            check_ranges(foot.heel, "foot");
        }
    }
    if (labels.supports) {
        check_count(result.supports.size(), labels.supports->size(), "supports", "support");
        std::ranges::for_each(*labels.supports, [&](const auto& ranges) { check_ranges(ranges, "support"); });
    }
    return labels;
}

/// `frames` is the body in the frames of `part`.
SegmentAnalysis analyse_part(const Take& take, Segment part, Body frames, const GivenLabels& labels) {
    part.loop_mode = std::ranges::count(take.repairs.closed, part.frames) > 0 ? LoopMode::yes : part.loop_mode;
    const auto own = [&](const Flags& flags) { return flags.empty() ? flags : slice(flags, part.frames); };
    part.unknown = own(take.repairs.unknown);
    part.unknown_arms = own(take.repairs.unknown_arms);
    const auto body = std::make_shared<Body>(std::move(frames));
    SegmentAnalysis segment =
        analyse_segment(take.model, body, take.info.frames, part, take.context, take.options, labels);
    if (!has_any(segment.rests)) {
        std::ranges::for_each(body->arms, [](ArmPath& arm) { arm = {}; });
    } else if (take.options.limbs == Limbs::all) {
        body->arms = arms_of(take, take.clip, part.frames);
    }
    return segment;
}

AnalysedTake analyse_take(const Take& take, const Options& options) {
    TakeResult result = describe_take(take);
    if (!take.info.problem.empty()) {
        result.motion = Motion::stationary;
        result.warnings.push_back({"bad_sample", "this sample is left as it is: " + take.info.problem});
        return {std::move(result)};
    }
    if (take.model.skeleton().is_robot() &&
        (take.options.solver != Solver::direct || take.options.repair || take.options.loop == LoopMode::close)) {
        throw Error(
            take.place +
            "--repair, --loop close and the article's solvers know nothing of a robot's hinges; drop that setting");
    }
    const GivenLabels labels = labels_of(take, result, options);
    std::optional<Body> body = body_of(take);
    options.on_stage(Stage::detect);
    result.warnings = take.repairs.warnings;
    for (const FrameRange swap : take.options.repair ? std::vector<FrameRange>() : find_swaps(*body)) {
        result.warnings.push_back(
            {"swapped_legs", "the legs trade places; --repair trades them back", swap.start, swap.end});
    }
    std::vector<Segment> parts = segments_of(*body, take.options, take.place, result.warnings);
    auto bodies = tabulate<Body>(is_usable_rate(result.fps) ? count(parts) : 0,
                                 [&](int i) { return slice(*body, parts[i].frames); });
    body.reset();
    auto segments = tabulate<SegmentAnalysis>(
        count(bodies), [&](int i) { return analyse_part(take, std::move(parts[i]), std::move(bodies[i]), labels); });
    if (take.options.root == RootMode::remove && take.options.ends != EndsMode::pinned) {
        remove_root_motion(segments, take.options.extract);
    }
    describe_motion(result, take, segments);
    if (options.finds_root_motion) {
        describe_root_motion(result, take, segments);
    }
    result.before = describe_contacts(result, take, segments, nullptr, Flags(segments.size())).measures();
    result.slides = feet_slide(result.before, result, take);
    return {std::move(result), std::move(segments), labels.feet.has_value()};
}

/// Whether the edits are wanted even if the feet slide no less: they do what a setting asks, or are the article's.
bool is_asked_for(const Take& take, const TakeResult& result) {
    const TakeOptions& options = take.options;
    return result.root_follows || !result.removed_travel.empty() || options.solver != Solver::direct ||
           options.floor == FloorMode::fixed || options.floor == FloorMode::flat ||
           (options.ground_speed && result.motion == Motion::in_place);
}

/// Whether the edits would leave the take only partly cleaned, and no better than it is without them.
bool gains_nothing(const Take& take, const SolvedTake& solved, bool has_given_labels) {
    if (solved.edits.empty() || !(solved.is_limited || solved.result.slides) || is_asked_for(take, solved.result)) {
        return false;
    }
    const TakeResult result = measure_result(take, solved, with_edits(take.clip, solved.edits));
    return result.outcome == TakeOutcome::partly && !is_better(result, take.options.strength, has_given_labels);
}

SolvedTake solve_as_asked(const Take& take, const Options& options) {
    auto [result, segments, has_given_labels] = analyse_take(take, options);
    SolvedTake solved{std::move(result), std::move(segments)};
    if (!reason_not_to_solve(take).empty()) {
        return solved;
    }
    const std::size_t warnings_of_analysis = solved.result.warnings.size();
    auto [edits, verdicts] = solve_within_limits(take, solved.segments, options.on_stage);
    for (const Verdict& verdict : verdicts) {
        const SegmentAnalysis& segment = solved.segments[solved.is_solved.size()];
        if (verdict.is_changed) {
            describe_removal(solved.result, take, segment);
        }
        solved.is_solved.push_back(verdict.is_changed ? 1 : 0);
        solved.is_limited = solved.is_limited || verdict.is_limited;
        solved.result.root_follows = solved.result.root_follows || (verdict.is_changed && segment.root_follows);
        solved.result.warnings.insert(solved.result.warnings.end(), verdict.warnings.begin(), verdict.warnings.end());
    }
    // Only the written clip is looked at from here on, and a file may have many takes.
    std::ranges::for_each(solved.segments, [](SegmentAnalysis& segment) { segment.body.reset(); });
    solved.result.changed = !edits.empty() || take.repairs.change_anything();
    solved.edits = std::move(edits);
    if (gains_nothing(take, solved, has_given_labels)) {
        solved.edits.clear();
        solved.result.changed = take.repairs.change_anything();
        std::ranges::fill(solved.is_solved, 0);
        solved.result.warnings.resize(warnings_of_analysis);
    }
    return solved;
}

/// Whether the limits held it back so far that the planted feet miss the speed that was asked for.
bool misses_ground_speed(const Take& take, const SolvedTake& solved) {
    constexpr double near_enough = 0.05;
    const double asked = take.options.ground_speed.value_or(0) * solved.result.scale;
    return asked > 0 && solved.is_limited && solved.result.motion == Motion::in_place &&
           measure_result(take, solved, with_edits(take.clip, solved.edits)).after->slide > near_enough * asked;
}

/// Finds the rig of a clip, and adds to the result what `work` makes of each character.
template <typename Work>
Result for_each_character(const Skeleton& skeleton, const Clip& clip, const Options& options, Work work) {
    options.on_stage(Stage::rig);
    const Rig rig = find_rig(skeleton, {sampled(clip, rig_sample_frames(clip.frames()))}, options.rig);
    const double fps = clip.frames() > 1 ? (clip.frames() - 1) / (clip.times.back() - clip.times.front()) : 0;
    const TakeInfo info{"", fps, clip.frames(), clip.times.front()};
    Result result = describe_rig(rig);
    for (const Character& character : rig.characters) {
        const BodyModel model(skeleton, character, rig.up, spread_within(clip.frames(), options.spread));
        Repairs repairs = repair_take(model, info, options.take,
                                      "the clip: ", [&](const std::vector<int>& /*joints*/) { return clip; });
        const TakeContext context = take_contexts(model, {sampled(clip, context_frames(clip.frames()))}).front();
        const Clip arms = sampled(clip, arm_frames(info, options.take));
        result.takes.push_back(work(Take{model, 0, info, options.take, context,
                                         "the clip: ", with_edits(clip, repairs.edits), arms, std::move(repairs)}));
    }
    return result;
}

}  // namespace

TakeResult annotate_take(const Take& take, const Options& options) {
    return analyse_take(take, options).result;
}

SolvedTake solve_take(const Take& take, const Options& options) {
    SolvedTake solved = solve_as_asked(take, options);
    if (!misses_ground_speed(take, solved)) {
        return solved;
    }
    // Strides that are stretched part of the way slide at any speed. Their own hold at all, if played at a rate.
    Take unhurried = take;
    unhurried.options.ground_speed.reset();
    solved = solve_as_asked(unhurried, options);
    describe_play_rate(solved.result, *take.options.ground_speed);
    return solved;
}

TakeResult measure_result(const Take& take, const SolvedTake& solved, const Clip& written) {
    TakeResult result = solved.result;
    result.after = result.before;
    if (result.changed) {
        MeasureAccumulator after = describe_contacts(result, take, solved.segments, &written, solved.is_solved);
        for (const SegmentAnalysis& segment : solved.segments) {
            after.add_pose_change(take.clip, written, segment.part.frames);
        }
        result.after = after.measures();
        describe_moves(result, take, solved.segments, written);
    }
    describe_outcome(result, take, solved);
    return result;
}

Result annotate_clip(const Skeleton& skeleton, const Clip& clip, const Options& options) {
    return for_each_character(skeleton, completed(skeleton, clip), options,
                              [&](const Take& take) { return annotate_take(take, options); });
}

CleanedClip clean_clip(const Skeleton& skeleton, const Clip& clip, const Options& options) {
    const Clip input = completed(skeleton, clip);
    Clip cleaned = input;
    Result result = for_each_character(skeleton, input, options, [&](const Take& take) {
        const SolvedTake solved = solve_take(take, options);
        cleaned = with_edits(with_edits(std::move(cleaned), take.repairs.edits), solved.edits);
        options.on_stage(Stage::measure);
        return measure_result(take, solved, cleaned);
    });
    return {std::move(cleaned), std::move(result)};
}

}  // namespace footplant
