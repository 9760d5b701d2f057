#include "footplant/core/analysis/cuts.h"

namespace footplant {
namespace {

bool holds(FrameRange outer, FrameRange inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

/// Loops come first, and the shortest of them, since what is around a loop can be solved without its frames.
void sort_by_claim(std::vector<Cut>& cuts) {
    std::ranges::sort(cuts, {}, [](const Cut& cut) {
        return std::tuple(!cut.loops, cut.loops ? cut.frames.size() : -cut.frames.size(), cut.frames.start);
    });
}

/// Whether a cut that is not within `part` plays the frame `inside` of it and also `outside`, or else loops, and
/// starts or ends with that frame.
bool is_shared(const std::vector<Cut>& cuts, FrameRange part, int inside, int outside) {
    return std::ranges::any_of(cuts, [&](const Cut& cut) {
        const auto plays = [&](int frame) { return holds(cut.frames, {frame, frame + 1}); };
        return !holds(part, cut.frames) && plays(inside) && (plays(outside) || cut.loops);
    });
}

}  // namespace

std::vector<Segment> parts_of_cuts(std::vector<Cut> cuts, int frames) {
    for (Cut& cut : cuts) {
        cut.frames = overlap(cut.frames, {0, frames});
    }
    // A clip of one pose is no motion to solve, and takes nothing from those around it.
    std::erase_if(cuts, [](const Cut& cut) { return cut.frames.size() < shortest_segment; });
    sort_by_claim(cuts);
    std::vector<Segment> parts;
    Flags is_taken(frames);
    for (const Cut& cut : cuts) {
        // Of two clips that meet in a frame, the later has it: a loop is whole without its last.
        FrameRange own = cut.frames;
        own.end -= std::ranges::any_of(cuts, [&](const Cut& next) { return next.frames.start == own.end - 1; }) ? 1 : 0;
        for (const FrameRange run : runs_where(own.size(), [&](int i) { return is_taken[own.start + i] == 0; })) {
            const FrameRange part{own.start + run.start, own.start + run.end};
            parts.push_back({.frames = part,
                             .loop_mode = cut.loops && part == own ? LoopMode::yes : LoopMode::no,
                             .is_in_other_cut = {is_shared(cuts, part, part.start, part.start - 1),
                                                 is_shared(cuts, part, part.end - 1, part.end)}});
        }
        fill(is_taken, own, true);
    }
    std::ranges::sort(parts, {}, [](const Segment& part) { return part.frames.start; });
    return parts;
}

}  // namespace footplant
