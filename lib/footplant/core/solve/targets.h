#pragma once

#include <vector>

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/floor.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

/// What a solver is given: a view of the analysis, for a body that is unrolled and over still ground.
struct ContactConstraints {
    Contacts contacts;
    Stillness stillness;               ///< The same contacts, by interval.
    const std::vector<Plants>& steps;  ///< By leg.
    Path slip;                         ///< Per interval, the velocity that the planted feet share.
    double slip_share = 0;             ///< See Ground::share.
    double damage = 0;                 ///< See SegmentAnalysis::damage.
    const Floor& floor;
    const PinnedFrames& pinned;
    const Flags& held;  ///< Per interval, whether nothing moves. Nor may the correction.
    /// The intervals that end a loop whose last frame repeats its first, and by leg how far that frame's toe is from
    /// doing so.
    std::vector<int> seams;
    Path seam_gaps;
    /// A swing takes up its offset as smoothly as it can, from the moment that the plant ends.
    bool spares_jerk = false;
    double clearing = 0;  ///< The share of their clearance to give to toes that drag.
};

/// Offsets from the input, per frame.
struct LegTargets {
    Path toe;
    Path heel;
    Signal bend;      ///< The change of the knee's angle. Filled in by core/ik/reach.h.
    Signal tip_room;  ///< How far the tip of the toe may sink. Filled in by core/ik/reach.h.
};

struct Targets {
    Path pelvis;  ///< Its offset from the input, per frame.
    std::vector<LegTargets> legs;
};

/// Targets that change nothing.
[[nodiscard]] Targets no_change(const Body& body);

/// Takes `strength` of each offset, and fades it to exactly zero where it is restrained.
void scale_and_pin(Targets& targets, const PinnedFrames& pinned, double strength, double dt);

}  // namespace footplant
