#pragma once

#include <optional>

#include "footplant/contact/ground.h"
#include "footplant/contact/loop.h"
#include "footplant/lock/targets.h"
#include "footplant/rig/figure.h"

namespace footplant {

/// All that is found out about a stretch of a take, treated as a clip of its own. What is per frame is unrolled.
struct Study {
    FrameRange frames;  ///< In the take.
    Loop loop;
    Ground ground;
    Motion motion = Motion::airborne;
    bool ends_pinned = false;
    std::vector<Carry> carries;  ///< What took the body over still ground. Empty if its ground was still.
    Body body;                   ///< Over still ground.
    Footing footing;
    Contacts contacts;  ///< In its own frames and not unrolled: exactly the labels, if there were any.

    /// The edges of one cycle, or of the whole stretch.
    [[nodiscard]] FrameRange own_edges() const {
        return {loop.margin, loop.margin + (loop.exists() ? loop.period : loop.frames - 1)};
    }
};

/// Finds the loop, the ground, the contacts, the steps and the floor of `frames` of `take`, which are at least two.
/// `labels`, counted from the first of them, replace the detector.
[[nodiscard]] Study study(const Figure& figure, const Body& take, FrameRange frames, const TakeOptions& options,
                          const std::optional<Contacts>& labels);

}  // namespace footplant
