#pragma once

#include <vector>

#include "footplant/core/solve/targets.h"

namespace footplant {

/// A run of frames in which a correction does a leg more harm than sliding would.
struct Harm {
    /// The first three are what the solver aims to avoid. The rest are the limits of verify/limits.h.
    enum class Kind {
        out_of_reach,
        pose_change,
        too_far,
        support,
        skate,
        jerk,
        pop,
        leg_move,
        crouch,
        root_move,
        seam
    };
    static constexpr int every_leg = -1;

    Kind kind = Kind::pose_change;
    int leg = every_leg;
    FrameRange frames;
    double severity = 1;  ///< How many times its limit the worst of it is.
};

/// Poses the legs on `targets` and says where that harms them. No joint is to move by more than `furthest_move`.
/// The more the root's speed is off, the more the strides may change.
[[nodiscard]] std::vector<Harm> find_harm(const Body& body, const Targets& targets,
                                          const ContactConstraints& constraints, double strength, double furthest_move);

}  // namespace footplant
