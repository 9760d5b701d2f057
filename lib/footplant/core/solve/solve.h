#pragma once

#include "footplant/core/solve/limb_pose.h"

namespace footplant {

/// A run of frames in which a correction breaks a limit, or would if it held its plants.
struct Violation {
    static constexpr int every_limb = -1;

    Limit limit = Limit::limb_move;
    int limb = every_limb;
    FrameRange frames;
};

/// All counts from the first of the problem's `frames`.
struct Solution {
    Parameters parameters;         ///< At every frame.
    std::vector<Violation> slips;  ///< The stances that could not be held within the limits.
};

/// Solves for all parameters at about 30 knots a second. Then it locks each limb exactly, at every frame.
[[nodiscard]] Solution solve(const Problem& problem, const Spread& spread);

/// For a robot, whose limits hold at every frame: it solves for all parameters at each. No hinge ends past its range.
[[nodiscard]] Solution solve_every_frame(const Problem& problem, const Spread& spread);

/// Brings the limbs to their `targets`, frame by frame, with the least change from `start`. The root stays.
[[nodiscard]] Parameters solve_limbs(const Problem& problem, const SiteTargets& targets, Parameters start,
                                     const Spread& spread);

}  // namespace footplant
