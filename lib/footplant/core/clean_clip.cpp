#include "footplant/core/clean_clip.h"

#include "footplant/core/describe.h"
#include "footplant/core/outcome.h"
#include "footplant/core/rig/find_rig.h"
#include "footplant/core/verify/give_way.h"

namespace footplant {
namespace {

struct AnalysedTake {
    TakeResult result;
    SharedBody body;
    std::vector<SegmentAnalysis> segments;
};

AnalysedTake analyse_take(const Take& take, const Options& options) {
    TakeResult result = describe_take(take);
    const auto labels = options.labels ? options.labels(result) : std::nullopt;
    const auto body = std::make_shared<const Body>(body_of(take));
    options.on_stage(Stage::detect);
    std::vector<SegmentAnalysis> segments;
    for (const Segment& part : segments_of(*body, take.options.ranges, take.place, result.warnings)) {
        if (is_usable_rate(result.fps)) {
            segments.push_back(analyse_segment(take.model, body, part, take.context, take.options, labels));
        }
    }
    describe_motion(result, take, segments);
    result.before = describe_contacts(result, take, segments, body, Flags(segments.size())).measures();
    return {std::move(result), body, std::move(segments)};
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
        const BodyModel model(skeleton, character, rig.up);
        const TakeContext context = take_contexts(model, {sampled(clip, context_frames(clip.frames()))}).front();
        const Clip arms = sampled(clip, hand_frames(info, options.take));
        result.takes.push_back(work(Take{model, 0, info, options.take, context, "the clip: ", clip, arms}));
    }
    return result;
}

}  // namespace

TakeResult annotate_take(const Take& take, const Options& options) {
    return analyse_take(take, options).result;
}

SolvedTake solve_take(const Take& take, const Options& options) {
    auto [result, body, segments] = analyse_take(take, options);
    SolvedTake solved{std::move(result), std::move(segments)};
    if (!reason_not_to_solve(take).empty()) {
        return solved;
    }
    auto [edits, verdicts] = solve_within_limits(take, body, solved.segments, options.on_stage);
    for (const Verdict& verdict : verdicts) {
        const bool follows = solved.segments[solved.is_solved.size()].root_follows;
        solved.is_solved.push_back(verdict.is_changed ? 1 : 0);
        solved.gave_way = solved.gave_way || verdict.gave_way;
        solved.result.root_follows = solved.result.root_follows || (verdict.is_changed && follows);
        solved.result.warnings.insert(solved.result.warnings.end(), verdict.warnings.begin(), verdict.warnings.end());
    }
    solved.result.changed = !edits.empty();
    solved.edits = std::move(edits);
    return solved;
}

TakeResult measure_result(const Take& take, const SolvedTake& solved, const Clip& written) {
    TakeResult result = solved.result;
    result.after = result.before;
    if (result.changed) {
        const auto body = std::make_shared<const Body>(take.model.body_of(written, 1 / result.fps));
        MeasureAccumulator after = describe_contacts(result, take, solved.segments, body, solved.is_solved);
        for (const SegmentAnalysis& segment : solved.segments) {
            after.add_pose_change(take.clip, written, segment.frames);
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
        cleaned = with_edits(std::move(cleaned), solved.edits);
        options.on_stage(Stage::measure);
        return measure_result(take, solved, cleaned);
    });
    return {std::move(cleaned), std::move(result)};
}

}  // namespace footplant
