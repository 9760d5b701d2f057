#include "footplant/core/analysis/segments.h"

#include "footplant/core/analysis/cuts.h"

namespace footplant {
namespace {

// A pose is cut from the next if some joint jumps by this much more than its next steps lead one to expect, and this
// many times as much as in the frames that follow.
constexpr double least_jump = 0.05;
constexpr double jump_ratio = 6;
constexpr int frames_compared = 6;
// A step of the pelvis, or of all the feet, that differs from the steps beside it by this much, and is this many times
// as long as one of them, is a teleport.
constexpr double least_teleport = 0.25;
constexpr double teleport_ratio = 3;

bool is_cut_after(const Body& take, int frame) {
    if (frame + frames_compared + 2 > take.frames()) {
        return false;
    }
    const Signal jumps = tabulate<double>(frames_compared, [&](int later) {
        const int at = frame + later;
        double jump = 0;
        for (const LegPath& leg : take.legs) {
            for (const auto joint : leg_joints) {
                const Path& path = leg.*joint;
                jump = std::max(jump, (path[at] - 2 * path[at + 1] + path[at + 2]).norm());
            }
        }
        return jump;
    });
    return jumps[0] > least_jump && jumps[0] > jump_ratio * *std::max_element(jumps.begin() + 1, jumps.end());
}

bool teleports_after(const Body& take, int frame) {
    const auto jumps = [&](const Path& path) {
        const Vec3 step = path[frame + 1] - path[frame];
        if (step.squaredNorm() < square(least_teleport) || count(path) < 3) {
            return false;
        }
        const Vec3 before = frame > 0 ? path[frame] - path[frame - 1] : path[2] - path[1];
        const Vec3 after = frame + 2 < count(path) ? Vec3(path[frame + 2] - path[frame + 1]) : before;
        return std::min((step - before).norm(), (step - after).norm()) > least_teleport &&
               step.norm() > teleport_ratio * std::min(before.norm(), after.norm());
    };
    return jumps(take.pelvis) || std::ranges::all_of(take.legs, [&](const LegPath& leg) { return jumps(leg.toe); });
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

/// The ranges or the cuts that are asked for, or else the whole take.
std::vector<Segment> parts_asked_for(const Body& take, const TakeOptions& options, const std::string& place) {
    std::vector<FrameRange> ranges = options.ranges;
    std::ranges::sort(ranges, {}, &FrameRange::start);
    check_ranges(ranges, take.frames(), place);
    std::vector<Segment> parts = ranges.empty()
                                     ? parts_of_cuts(options.cuts, take.frames())
                                     : tabulate<Segment>(count(ranges), [&](int i) { return Segment{ranges[i]}; });
    if (parts.empty()) {
        parts.push_back({{0, take.frames()}});
    }
    return parts;
}

}  // namespace

std::vector<Segment> segments_of(const Body& take, const TakeOptions& options, const std::string& place,
                                 std::vector<Warning>& warnings) {
    std::vector<Segment> parts = parts_asked_for(take, options, place);
    if (parts.front().frames.start == 0 && !take.is_robot() && is_cut_after(take, 0)) {
        parts.front().frames.start = 1;
        warnings.push_back(
            {"rest_pose_frame", "frame 0 is a rest pose and no part of the motion; it is left as it is", 0, 1});
    }
    const auto runs_into = [&](int frame) {
        return frame > 0 && frame < take.frames() && !is_cut_after(take, frame - 1) &&
               !teleports_after(take, frame - 1);
    };
    std::vector<Segment> segments;
    for (const Segment& part : parts) {
        const FrameRange range = part.frames;
        for (int start = range.start, end = start + 1; start < range.end; ++end) {
            if (end < range.end && !teleports_after(take, end - 1)) {
                continue;
            }
            if (end - start < shortest_segment) {
                warnings.push_back({"single_pose", "this is a pose and not a motion; it is left as it is", start, end});
            } else {
                const bool is_whole = start == range.start && end == range.end;
                segments.push_back({{start, end},
                                    {runs_into(start), runs_into(end)},
                                    is_whole ? part.loop_mode : LoopMode::automatic,
                                    {part.is_in_other_cut.first && start == range.start,
                                     part.is_in_other_cut.last && end == range.end}});
            }
            if (end < range.end) {
                warnings.push_back({"teleport",
                                    "the body jumps to another place; each side is cleaned as a clip of its own",
                                    end - 1, end + 1});
            }
            start = end;
        }
    }
    return segments;
}

}  // namespace footplant
