#pragma once

// Damped least squares (Wampler 1986; Nakamura and Hanafusa 1986) on the channels that a leg really has.

#include "footplant/core/rig/body_model.h"

namespace footplant {

/// Poses a leg that the leg chain cannot: one with hinges or limits, or under a scale that is not uniform.
class ChannelIk {
public:
    ChannelIk(const BodyModel& model, int leg);

    /// The joints that it turns, from the top down.
    [[nodiscard]] const std::vector<int>& joints() const { return joints_; }

    /// The rotations of those joints, near to what `clip` has at `frame`, that best bring the toe, the heel and the
    /// knee to `goal`, in that order of importance.
    [[nodiscard]] std::vector<Quat> solve(const Clip& clip, int frame, const LegPose& goal) const;

private:
    const BodyModel& model_;
    const Leg& leg_;
    std::vector<int> chain_;  ///< From a root down to the foot.
    std::vector<int> joints_;
};

}  // namespace footplant
