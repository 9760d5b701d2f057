#pragma once

// The frames at which a problem has unknowns.

#include "footplant/core/solve/limb_pose.h"

namespace footplant {

/// The most knots that a term may look at.
inline constexpr int longest_span = 4;

/// By knot and limb.
using Poses = std::vector<std::vector<LimbPose>>;

struct Knots {
    const Problem& problem;
    std::vector<int> frames;
    int stride = 1;        ///< The usual number of frames from one to the next.
    int own = 0;           ///< How many count. A cycle has more, which repeat its first ones.
    int last = 0;          ///< The last that is within the clip.
    FrameRange limbs;      ///< Those that are solved,
    FrameRange unknowns;   ///< and the parameters that are.
    Parameters reference;  ///< Changes are small and smooth against this.
    Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic> pinned;  ///< Whether a parameter stays at its reference.
    Poses inputs;                          ///< With no change at all. Empty unless a limit needs them.
    const SiteTargets* targets = nullptr;  ///< Only where each limb is solved alone.
    double usual_pop = 0;   ///< The angular acceleration that the input's folds nearly never pass, in rad/s².
    double jerk_price = 0;  ///< The weight of jerk, per m/s³.
    /// A knot whose parameters a step changes by less than this, in metres or radians, has settled.
    double settled_step = 0.01;

    [[nodiscard]] int size() const { return count(frames); }
    /// Whether any of the frames that a knot reaches has its flag set.
    [[nodiscard]] bool is_near(const Flags& flags, int knot) const {
        return count_set(flags, {frames[knot] - stride + 1, frames[knot] + stride}) > 0;
    }
    /// The angular acceleration of a fold in the input, at a knot.
    [[nodiscard]] double input_pop(const MidJoint& mid_joint, int knot) const;
};

/// About `stride` frames apart, for all parameters. The reference is the root's target, and no turn.
[[nodiscard]] Knots knots_of(const Problem& problem, int stride);

/// The poses of the limbs that are solved, without their turns.
[[nodiscard]] Poses poses_at(const Knots& knots, const Parameters& parameters);

/// `parameters` at `knots`, brought to every knot of `dense` by a Catmull-Rom spline.
[[nodiscard]] Parameters interpolated(const Knots& knots, const Parameters& parameters, const Knots& dense);

}  // namespace footplant
