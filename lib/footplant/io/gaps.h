#pragma once

// A tracker writes NaN where it loses a joint. A reader bridges such a gap with stand-ins, which it does not write.

#include <cmath>

#include "footplant/core/motion/signal.h"

namespace footplant {

template <typename Holds>
[[nodiscard]] bool holds_for_any(int size, const Holds& holds) {
    for (int i = 0; i < size; ++i) {
        if (holds(i)) {
            return true;
        }
    }
    return false;
}

/// How one value changes across a gap, as `t` goes from 0 to 1. `leaving` and `arriving` are its slopes at the ends.
struct Bridge {
    bool joins = false;
    double rise = 0;
    double leaving = 0;
    double arriving = 0;

    [[nodiscard]] double at(double t) const {
        return joins ? smoothstep(0, 1, t) * rise + t * (1 - t) * ((1 - t) * leaving - t * arriving)
                     : std::round(t) * rise;
    }
};

/// Finds the runs of `frames` in which any of `width` values `value_at(frame, k)` is NaN, and gives each NaN a
/// `stand_in(run, frame, k, value)`. The values beside a gap are joined by a curve, unless they are further than
/// `widest_join` apart, as two forms of one rotation may be: then the nearer is held. Values that are NaN throughout
/// get nothing.
template <typename ValueAt, typename StandIn>
void bridge_gaps(int frames, int width, double widest_join, const ValueAt& value_at, const StandIn& stand_in) {
    // Over more frames than this, the velocities at the ends of a gap say little about its middle.
    constexpr int longest_curve = 12;
    const auto any = [&](const auto& holds) { return holds_for_any(width, holds); };
    const auto is_lost = [&](int frame) { return any([&](int k) { return std::isnan(value_at(frame, k)); }); };
    const Flags lost = tabulate<std::uint8_t>(frames, is_lost);
    if (count_set(lost, {0, frames}) == frames) {
        return;
    }
    for (const FrameRange gap : runs_of(lost)) {
        const int before = gap.start > 0 ? gap.start - 1 : gap.end;
        const int after = gap.end < frames ? gap.end : before;
        const auto are_joined = [&](int from, int to) {
            return std::min(from, to) >= 0 && std::max(from, to) < frames && lost[from] == 0 && lost[to] == 0 &&
                   !any([&](int k) { return !(std::abs(value_at(to, k) - value_at(from, k)) <= widest_join); });
        };
        const bool joins = before != after && are_joined(before, after);
        const bool curves =
            joins && gap.size() <= longest_curve && are_joined(before - 1, before) && are_joined(after, after + 1);
        for (int k = 0; k < width; ++k) {
            const double first = value_at(before, k);
            const double rise = value_at(after, k) - first;
            Bridge bridge{joins, rise, rise, rise};
            if (curves) {
                bridge.leaving = (first - value_at(before - 1, k)) * (gap.size() + 1);
                bridge.arriving = (value_at(after + 1, k) - value_at(after, k)) * (gap.size() + 1);
            }
            for (int frame = gap.start; frame < gap.end; ++frame) {
                const double t = (frame - gap.start + 1.0) / (gap.size() + 1);
                if (std::isnan(value_at(frame, k))) {
                    stand_in(gap, frame, k, first + bridge.at(t));
                }
            }
        }
    }
}

}  // namespace footplant
