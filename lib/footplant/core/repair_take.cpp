#include "footplant/core/repair_take.h"

#include "footplant/core/analysis/segments.h"
#include "footplant/core/repair/close_loop.h"
#include "footplant/core/repair/gaps.h"
#include "footplant/core/repair/tracking_errors.h"

namespace footplant {
namespace {

/// The frames that the settings let change.
Flags editable_frames(const TakeOptions& options, int frames) {
    Flags editable(frames, options.ranges.empty() && options.cuts.empty() ? 1 : 0);
    std::ranges::for_each(options.ranges, [&](FrameRange range) { fill(editable, range, true); });
    std::ranges::for_each(options.ranges.empty() ? options.cuts : std::vector<Cut>(),
                          [&](const Cut& cut) { fill(editable, cut.frames, true); });
    for (const FrameRange run : options.ends == EndsMode::pinned ? runs_of(editable) : std::vector<FrameRange>()) {
        editable[run.start] = editable[run.end - 1] = 0;
    }
    return editable;
}

/// The parts of a take that are played by themselves, and may loop.
std::vector<FrameRange> cycles_of(const Body& body, const TakeOptions& options, const std::string& place) {
    std::vector<Warning> reported_by_analysis;
    std::vector<FrameRange> cycles;
    for (const Segment& part : segments_of(body, options, place, reported_by_analysis)) {
        if (part.loop_mode != LoopMode::no && !part.is_in_other_cut.first && !part.is_in_other_cut.last) {
            cycles.push_back(part.frames);
        }
    }
    return cycles;
}

}  // namespace

Repairs repair_take(const BodyModel& model, const TakeInfo& info, const TakeOptions& options, const std::string& place,
                    const std::function<Clip(const std::vector<int>& joints)>& read) {
    const double fps = options.fps.value_or(info.fps);
    const bool may_change = options.strength > 0 && (options.fps || fps >= lowest_believed_fps) && is_usable_rate(fps);
    const bool repairs_errors = may_change && options.repair;
    const Flags editable = repairs_errors ? editable_frames(options, info.frames) : Flags();
    Repairs repairs =
        repairs_errors ? repair_tracking_errors(model, read(repaired_joints(model)), 1 / fps, editable) : Repairs();
    if (may_change && options.loop == LoopMode::close && options.ends != EndsMode::pinned) {
        const Clip clip = with_edits(read(closed_joints(model)), repairs.edits);
        close_loops(repairs, model, clip, 1 / fps, cycles_of(model.body_of(clip, 1 / fps), options, place));
    }
    classify_gaps(repairs, model, info, fps, editable);
    return repairs;
}

}  // namespace footplant
