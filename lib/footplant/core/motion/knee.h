#pragma once

#include "footplant/core/motion/body.h"

namespace footplant {

/// A leg as a hinge about its side axis: the law of cosines, for bones that need not be square to that axis.
class Knee {
public:
    explicit Knee(const LegPose& pose);

    /// The angle from straight, in radians. Negative if the knee is bent the wrong way.
    [[nodiscard]] double bend() const;
    /// How much more the knee must bend for its heel to be `length` from its hip, or as near as it gets. It is zero for
    /// the pose's own length, and does not jump as a knee passes through straight.
    [[nodiscard]] double change_for(double length) const;

private:
    // The square of the length is `base_ + swing_ * cos(bend)`.
    double base_;
    double swing_;
    double cosine_ = 1;
    double sine_ = 0;
};

/// A knee's bend at every frame.
[[nodiscard]] Signal bends_of(const LegPath& leg);

/// The size of the angular acceleration at every frame, in rad/s², smoothed so that capture noise hides no pop.
[[nodiscard]] Signal pops_of(const Signal& bends, double dt);

}  // namespace footplant
