#pragma once

#include "footplant/core/analysis/segment_analysis.h"
#include "footplant/core/ik/joint_edits.h"
#include "footplant/core/verify/harm.h"

namespace footplant {

/// How far a solve gives way.
struct Concessions {
    /// By leg and unrolled interval, the share of the sliding to take out. Zero lets the foot go.
    std::vector<Signal> holds;
    double path_stiffness = 1;  ///< How many times as firmly as usual the pelvis keeps to its path.
    double knee_stiffness = 1;  ///< See `reach_smoothly`.
    bool leaves_heights = false;
    bool spares_jerk = false;        ///< See ContactConstraints.
    std::optional<double> clearing;  ///< The share of their clearance to give toes that drag, if not what is usual.
    bool follows_drift = true;  ///< In a long stance the body goes with its feet, and a root that shakes is steadied.
};

struct Solution {
    Correction correction;    ///< In the file's own world, and without `drift`.
    Path drift;               ///< Per frame, the move of the whole body that takes drift and shake out. Empty for none.
    std::vector<Harm> harms;  ///< That the leg chain foresees, in the segment's own frames.
};

/// Solves a segment once. Gives nothing if there is nothing to gain.
[[nodiscard]] std::optional<Solution> solve_segment(const SegmentAnalysis& segment, const TakeOptions& options,
                                                    const Concessions& concessions, const Spread& spread);

}  // namespace footplant
