#pragma once

// The one loop: solve, pose, check the pose as it will be written, and solve again where it breaks a limit.

#include "footplant/core/analysis/take.h"

namespace footplant {

/// What became of a segment.
struct Verdict {
    bool is_changed = false;
    bool is_limited = false;
    std::vector<Warning> warnings;  ///< Of what is written, in the take's frames.
};

struct VerifiedEdits {
    std::vector<TrackEdit> edits;
    std::vector<Verdict> verdicts;  ///< By segment.
};

/// With the direct solver, the edits break no limit: near a violation it solves again with less hold, and at
/// last keeps the input's frames. With the article's solvers a broken limit is only warned of.
[[nodiscard]] VerifiedEdits solve_within_limits(const Take& take, const std::vector<SegmentAnalysis>& segments,
                                                const std::function<void(Stage)>& on_stage);

}  // namespace footplant
