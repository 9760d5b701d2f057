#include "footplant/core/analysis/segments.h"

namespace footplant {
namespace {

// Frame 0 is no part of the motion if some joint jumps from it by this much more than its next steps lead one to
// expect, and this many times as much as in the frames that follow.
constexpr double least_jump = 0.05;
constexpr double jump_ratio = 6;
constexpr int frames_compared = 6;

bool opens_with_rest_pose(const Body& take) {
    if (take.frames() < frames_compared + 2) {
        return false;
    }
    const Signal jumps = tabulate<double>(frames_compared, [&](int frame) {
        double jump = 0;
        for (const LegPath& leg : take.legs) {
            for (const Path* path : {&leg.hip, &leg.knee, &leg.heel, &leg.toe}) {
                jump = std::max(jump, ((*path)[frame] - 2 * (*path)[frame + 1] + (*path)[frame + 2]).norm());
            }
        }
        return jump;
    });
    return jumps[0] > least_jump && jumps[0] > jump_ratio * *std::max_element(jumps.begin() + 1, jumps.end());
}

std::string text_of(FrameRange range) {
    return "--range " + std::to_string(range.start) + ":" + std::to_string(range.end);
}

void check_ranges(const std::vector<FrameRange>& ranges, int frames, const std::string& place) {
    for (int i = 0; i < count(ranges); ++i) {
        if (ranges[i].start < 0 || ranges[i].size() <= 0 || ranges[i].end > frames) {
            throw Error(place + text_of(ranges[i]) + " is not within its " + std::to_string(frames) +
                        " frames; frames count from 0, and the end is exclusive");
        }
        if (i > 0 && ranges[i].start < ranges[i - 1].end) {
            throw Error(place + text_of(ranges[i - 1]) + " and " + text_of(ranges[i]) +
                        " overlap; the end is exclusive, so the next range may start at it");
        }
    }
}

}  // namespace

std::vector<FrameRange> segments_of(const Body& take, std::vector<FrameRange> ranges, const std::string& place,
                                    std::vector<Warning>& warnings) {
    std::sort(ranges.begin(), ranges.end(), [](FrameRange a, FrameRange b) { return a.start < b.start; });
    check_ranges(ranges, take.frames(), place);
    if (ranges.empty()) {
        ranges.push_back({0, take.frames()});
    }
    if (ranges.front().start == 0 && opens_with_rest_pose(take)) {
        ranges.front().start = 1;
        warnings.push_back(
            {"rest_pose_frame", "frame 0 is a rest pose and no part of the motion; it is left as it is", 0, 1});
    }
    std::erase_if(ranges, [&](FrameRange range) {
        const bool too_short = range.size() < shortest_segment;
        if (too_short) {
            warnings.push_back(
                {"single_pose", "this is a pose and not a motion; it is left as it is", range.start, range.end});
        }
        return too_short;
    });
    return ranges;
}

}  // namespace footplant
