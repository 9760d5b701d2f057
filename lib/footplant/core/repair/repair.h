#pragma once

// What is mended on request before anything is made of a clip: the errors of a tracker, and the seam of a cycle.

#include "footplant/core/rig/body_model.h"

namespace footplant {

struct Repairs {
    std::vector<TrackEdit> edits;
    std::vector<FrameRange> filled;  ///< The gaps that are short enough to be filled.
    Flags unknown;                   ///< Per frame, whether a gap that stays hides the legs. Empty if there is none.
    Flags unknown_arms;              ///< The same for the arms.
    std::vector<Warning> warnings;   ///< What was mended and what is missing, and where.
    std::vector<FrameRange> closed;  ///< The cycles that now end as they begin.

    [[nodiscard]] bool change_anything() const { return !edits.empty() || !filled.empty(); }
};

/// Without `options.repair` it only finds what the gaps hide. With it, the pelvis and all that hangs from it are
/// mended. Then, under LoopMode::close, its cycles are closed. `read` gives the take with some joints loaded. Throws
/// Error, beginning with `place`, if the ranges do not fit.
[[nodiscard]] Repairs repair_take(const BodyModel& model, const TakeInfo& info, const TakeOptions& options,
                                  const std::string& place,
                                  const std::function<Clip(const std::vector<int>& joints)>& read);

}  // namespace footplant
