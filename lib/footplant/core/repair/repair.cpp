#include "footplant/core/repair/repair.h"

#include "footplant/core/analysis/segments.h"
#include "footplant/core/repair/close_loop.h"
#include "footplant/core/repair/mend_motion.h"

namespace footplant {
namespace {

/// In seconds. What a joint does in a longer gap is unknown.
constexpr double longest_fill = 0.4;

/// The frames that the settings let change.
Flags free_frames(const TakeOptions& options, int frames) {
    Flags free(frames, options.ranges.empty() && options.cuts.empty() ? 1 : 0);
    std::ranges::for_each(options.ranges, [&](FrameRange range) { fill(free, range, true); });
    std::ranges::for_each(options.ranges.empty() ? options.cuts : std::vector<Cut>(),
                          [&](const Cut& cut) { fill(free, cut.frames, true); });
    for (const FrameRange run : options.ends == EndsMode::pinned ? runs_of(free) : std::vector<FrameRange>()) {
        free[run.start] = free[run.end - 1] = 0;
    }
    return free;
}

/// The parts of a take that are played by themselves, and may loop.
std::vector<FrameRange> cycles_of(const Body& body, const TakeOptions& options, const std::string& place) {
    std::vector<Warning> told_later;
    std::vector<FrameRange> cycles;
    for (const Segment& part : segments_of(body, options, place, told_later)) {
        if (part.loop_mode != LoopMode::no && !part.is_in_other_cut.first && !part.is_in_other_cut.last) {
            cycles.push_back(part.frames);
        }
    }
    return cycles;
}

/// One for each run of frames in which any of `gaps` is, which names the first of its joints.
void warn_of_gaps(std::vector<Warning>& warnings, const Skeleton& skeleton, std::vector<Gap> gaps, const char* code,
                  const std::string& ending) {
    std::ranges::stable_sort(gaps, {}, &Gap::start);
    for (auto first = gaps.begin(); first != gaps.end();) {
        int end = first->end;
        const auto last = std::find_if(first, gaps.end(), [&](const Gap& gap) {
            end = gap.start > end ? end : std::max(end, gap.end);
            return gap.start > end;
        });
        const bool is_alone = std::all_of(first, last, [&](const Gap& gap) { return gap.joint == first->joint; });
        warnings.push_back(
            {code,
             "there is a gap in joint '" + skeleton[first->joint].name + (is_alone ? "'" : "' and others") + ending,
             first->start, end});
        first = last;
    }
}

}  // namespace

Repairs repair_take(const BodyModel& model, const TakeInfo& info, const TakeOptions& options, const std::string& place,
                    const std::function<Clip(const std::vector<int>& joints)>& read) {
    const double fps = options.fps.value_or(info.fps);
    const bool may_change = options.strength > 0 && (options.fps || fps >= lowest_believed_fps) && is_usable_rate(fps);
    const bool mends = may_change && options.repair;
    const Flags free = mends ? free_frames(options, info.frames) : Flags();
    Repairs repairs = mends ? mend_motion(model, read(repaired_joints(model)), 1 / fps, free) : Repairs();
    if (may_change && options.loop == LoopMode::close && options.ends != EndsMode::pinned) {
        const Clip clip = with_edits(read(closed_joints(model)), repairs.edits);
        close_loops(repairs, model, clip, 1 / fps, cycles_of(model.body_of(clip, 1 / fps), options, place));
    }
    const std::vector<int> legs = model.skeleton().with_ancestors(model.moving_joints());
    const std::vector<int> arms = model.skeleton().with_ancestors(model.arm_joints());
    std::vector<Gap> filled;
    std::vector<Gap> left;
    for (const Gap& gap : info.gaps) {
        const bool is_short = gap.size() <= longest_fill * fps && gap.start > 0 && gap.end < info.frames;
        if (is_short && count_set(free, gap) == gap.size()) {
            repairs.filled.push_back(filled.emplace_back(gap));
            continue;
        }
        left.push_back(gap);
        if (std::ranges::binary_search(legs, gap.joint)) {
            repairs.unknown.resize(info.frames);
            fill(repairs.unknown, gap, true);
        } else if (std::ranges::binary_search(arms, gap.joint)) {
            repairs.unknown_arms.resize(info.frames);
            fill(repairs.unknown_arms, gap, true);
        }
    }
    warn_of_gaps(repairs.warnings, model.skeleton(), filled, "repaired_gap", ", which is filled");
    warn_of_gaps(repairs.warnings, model.skeleton(), left, "gap", ", which stays; --repair fills a gap of up to 0.4 s");
    return repairs;
}

}  // namespace footplant
