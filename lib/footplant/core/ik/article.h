#pragma once

// The two solvers of Daniel Holden, "Inverse Kinematics and Foot Locking". Each gives targets for the leg chain.

#include "footplant/core/analysis/segment_analysis.h"
#include "footplant/core/rig/joint_edits.h"

namespace footplant {

/// Offsets from the input, per frame.
struct LegTargets {
    Path toe;
    Path heel;
    Signal bend;      ///< The change of the knee's angle.
    Signal tip_room;  ///< How far the tip of the toe may sink.
};

struct Targets {
    Path pelvis;  ///< Its offset from the input, per frame.
    std::vector<LegTargets> legs;
};

[[nodiscard]] Targets no_change(const Body& body);

// In all of these, `body` is `segment` unrolled and over still ground.

/// Treats the pelvis and the toes of every frame as particles, and relaxes their constraints one by one.
/// `weights` say per leg and frame how firmly the toe is planted, 0 to 1.
[[nodiscard]] Targets relax_targets(const Body& body, const SegmentAnalysis& segment,
                                    const std::vector<Signal>& weights, const RelaxOptions& options,
                                    const Spread& spread);

/// What a game would get by running an InertialLock on each toe. The pelvis does not move.
[[nodiscard]] Targets inertial_targets(const Body& body, const SegmentAnalysis& segment,
                                       const InertialOptions& options);

/// Those of the solver in `options`, within reach, in the segment's own frames and the file's own world.
[[nodiscard]] Targets article_targets(const Body& body, const SegmentAnalysis& segment, const TakeOptions& options,
                                      const Spread& spread);

/// The turns of the joints with which the leg chain meets such `targets`.
[[nodiscard]] std::vector<TrackEdit> leg_chain_turns(const BodyModel& model, const Clip& clip,
                                                     const SegmentAnalysis& segment, const Targets& targets);

/// How firmly a point is planted at each frame, 0 to 1: its labels under the blur of `options`.
[[nodiscard]] Signal plant_weights(const Plants& plants, const Body& body, const ThresholdOptions& options);

}  // namespace footplant
