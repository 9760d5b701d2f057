#pragma once

// A loop is labelled and solved with its own frames repeated before and after it, so that no stage meets a seam.

#include "footplant/core/analysis/contacts.h"
#include "footplant/options.h"

namespace footplant {

struct Loop {
    int frames = 0;  ///< Of the clip.
    int period = 0;  ///< `frames`, or one fewer if the last frame repeats the first. Zero if the clip is no loop.
    int margin = 0;  ///< How many frames unrolling adds on each side.
    Vec3 travel = Vec3::Zero();     ///< Of the body in one period.
    bool ends_as_it_began = false;  ///< The last pose is the first, in the same place. A clip that is no loop may too.
    bool is_open = false;           ///< It is a cycle, or nearly one, whose feet jump at the seam.

    [[nodiscard]] bool exists() const { return period > 0; }
    /// Where the clip's own frames are among the unrolled ones.
    [[nodiscard]] FrameRange own() const { return {margin, margin + frames}; }
    /// The intervals of one cycle there, or of the whole clip if it is no loop.
    [[nodiscard]] FrameRange own_intervals() const { return {margin, margin + (exists() ? period : frames - 1)}; }
    [[nodiscard]] int unrolled_frames() const { return frames + 2 * margin; }
    /// The frame of the clip that an unrolled frame shows.
    [[nodiscard]] int source(int frame) const {
        return exists() ? ((frame - margin) % period + period) % period : frame;
    }
    /// How far the body has travelled where an unrolled `frame` shows the clip's frame `shown`.
    [[nodiscard]] Vec3 travel_at(int frame, int shown) const {
        const int cycle = exists() ? (frame - margin - shown) / period : 0;
        return cycle * travel;
    }
};

[[nodiscard]] Loop find_loop(const Body& body, LoopMode mode = LoopMode::automatic);

[[nodiscard]] SharedBody unrolled(const SharedBody& body, const Loop& loop);
/// Plants that touch both ends of the clip become one.
[[nodiscard]] Plants unrolled(const Plants& plants, const Loop& loop);
[[nodiscard]] Contacts unrolled(const Contacts& contacts, const Loop& loop);

/// The part of unrolled plants that is within the clip, in its own frames.
[[nodiscard]] Contacts rolled_up(const Contacts& contacts, const Loop& loop);
/// The same, and once round, so that a last frame which repeats the first has its labels too.
[[nodiscard]] Rests rolled_up(const Rests& rests, const Loop& loop);

/// The clip's own part of an unrolled correction. It starts as the next cycle does, so that it has no seam.
template <typename Value>
[[nodiscard]] std::vector<Value> rolled_up(std::vector<Value> values, const Loop& loop) {
    if (!loop.exists() || values.empty()) {
        return values;
    }
    const int blend = std::min(loop.period, loop.margin / 2);
    return tabulate<Value>(loop.frames, [&](int frame) -> Value {
        const int at = loop.margin + frame % loop.period;
        const double own = smoothstep(0, blend, frame % loop.period);
        return own < 1 ? Value(own * values[at] + (1 - own) * values[at + loop.period]) : values[at];
    });
}

}  // namespace footplant
