#pragma once

#include "footplant/core/rig/body_model.h"

namespace footplant {

/// What is repaired on request before a clip is analysed: tracking errors, gaps, and the seam of a cycle.
struct Repairs {
    std::vector<TrackEdit> edits;
    std::vector<FrameRange> filled;  ///< The gaps that are short enough to be filled.
    Flags unknown;                   ///< Per frame, whether an unfilled gap hides the legs. Empty if there is none.
    Flags unknown_arms;              ///< The same for the arms.
    std::vector<Warning> warnings;   ///< What was repaired and what is missing, and where.
    std::vector<FrameRange> closed;  ///< The cycles that now end as they begin.

    [[nodiscard]] bool change_anything() const { return !edits.empty() || !filled.empty(); }
};

}  // namespace footplant
