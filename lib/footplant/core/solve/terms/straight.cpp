// A limb does not lock straight, nor bend further the wrong way.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// The share of its bend that a limb may lose. That is four fifths of the length that it has to spare.
constexpr double usable_bend = 0.55;

void add_straight(const Window& window, Residuals& residuals) {
    for (int limb = 0; limb < count(window.problem().body.limbs); ++limb) {
        const std::optional<MidJoint>& mid_joint = window.problem().body.limbs[limb].mid_joint;
        if (!mid_joint) {
            continue;
        }
        const double room = usable_bend * std::max(mid_joint->bends[window.placement().source], 0.0);
        if (const double excess = -mid_joint->sense * window.value(0, mid_joint->parameter) - room; excess > 0) {
            residuals.add(limit_weight * excess)
                .by_parameter(0, mid_joint->parameter, -mid_joint->sense * limit_weight);
        }
    }
}

}  // namespace

const Term straight_term{"straight", add_straight, 1, true, Limit::crouch};

}  // namespace footplant
