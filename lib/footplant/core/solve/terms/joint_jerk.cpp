// A robot's hinge jerks no more than it may.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per rad/s³.
constexpr double joint_jerk_weight = 0.01;

void add_joint_jerk(const Window& window, Residuals& residuals) {
    add_rate_limit(window, residuals, {-1, 3, -3, 1}, joint_jerk_weight, &Dof::top_jerk);
}

}  // namespace

const Term joint_jerk_term{"joint_jerk", add_joint_jerk, 4, false, Limit::joint_speed};

}  // namespace footplant
