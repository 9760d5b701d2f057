#pragma once

// Never worse, as limits on a result against its input.

#include "footplant/core/motion/spread.h"
#include "footplant/core/solve/solve.h"
#include "footplant/core/verify/unlabelled.h"

namespace footplant {

/// Each is a little inside what docs/method.md promises, which leaves room for the rounding of a file and for readers
/// that sample it differently. Infinity lifts a limit.
struct Limits {
    double support_ratio = 1.02;
    double added_support = 0.003;  ///< m/s
    double skate_ratio = 1.07;
    double added_skate = 0.007;       ///< m/s
    double added_rest_slide = 0.001;  ///< m/s, on the mean of each part that rests.
    double jerk_ratio = 1.185;
    double pop_ratio = 1.22;
    double unseen_jerk = 20;  ///< In m/s³. It is added to both sides of the ratio, so that a still clip has a fair one.
    double unseen_pop = 18;   ///< In rad/s², likewise.
    double unseen_trunk_pop = 5;     ///< In m/s², of the pelvis of a body that rests on more than its feet.
    double leg_move = 0.235;         ///< Of a knee, heel or toe against the pelvis.
    double cycle_move = no_limit;    ///< Of the pelvis or those, in all.
    double crouch = 0.055;           ///< Lost height of the pelvis over the lowest foot.
    double root_move = 0.5;          ///< Horizontal, beyond the drift of the feet,
    double rest_drift = 0;           ///< or this drift of the other parts if it is more.
    double added_seam = 0.001;       ///< To the gap of any leg joint from the last pose to the first.
    double added_depth = 0.009;      ///< Of the skin in the floor.
    double kept_reach = 0.86;        ///< The share of the pelvis's horizontal range that stays,
    double lost_reach = 0.03;        ///< less this.
    double kept_step = 0.72;         ///< The share of a step's length that stays,
    bool steps_go_with_root = true;  ///< over the ground or else against the pelvis.
    double joint_speed_ratio = 1.1;  ///< Of the fastest hinge of a robot's legs,
    double added_joint_speed = 0.5;  ///< with so many rad/s added.
};

/// What a body stands on, per frame.
struct GroundSupport {
    std::vector<Signal> floors;  ///< By leg, the height below which its skin is in the floor. None without a skin.
    Flags on_feet;               ///< Whether a robot's feet bear it,
    Signal lift;                 ///< and how far it is to rise as a whole. Both are empty for other bodies.
};

/// Where `after` breaks a limit against `before`. Both are over still ground, with legs `size` times the reference.
[[nodiscard]] std::vector<Violation> find_violations(const Body& before, const Body& after, const GroundSupport& ground,
                                                     const Limits& limits, double size, const Spread& spread);

/// The same for the parts that rest, and the trunk that they bear, in the frames of `rests`.
[[nodiscard]] std::vector<Violation> find_slipped_rests(const Body& before, const Body& after, const Rests& rests,
                                                        const Limits& limits, double size);

/// The same for the speeds of a robot's hinges, in `frames`.
[[nodiscard]] std::vector<Violation> find_fast_joints(const BodyModel& model, const Clip& before, const Clip& after,
                                                      FrameRange frames, double dt, const Limits& limits);

/// The same for the range of the pelvis, whose paths are as a file has them, whether or not the ground moves.
[[nodiscard]] std::vector<Violation> find_lost_reach(const Path& before, const Path& after, const Limits& limits,
                                                     double size);

}  // namespace footplant
