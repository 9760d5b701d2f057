// A robot's hinge moves no faster than it may.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per rad/s.
constexpr double joint_speed_weight = 10;

void add_joint_speed(const Window& window, Residuals& residuals) {
    add_rate_limit(window, residuals, {-1, 1}, joint_speed_weight, &Dof::top_speed);
}

}  // namespace

const Term joint_speed_term{"joint_speed", add_joint_speed, 2, false, Limit::joint_speed};

}  // namespace footplant
