// A hinge keeps within its limits.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_joint_range(const Window& window, Residuals& residuals) {
    const int source = window.placement().source;
    window.problem().body.each_dof([&](const Dof& dof) {
        if (dof.lower.empty()) {
            return;
        }
        const double value = window.value(0, dof.parameter);
        if (const double excess = value - std::clamp(value, dof.lower[source], dof.upper[source]); excess != 0) {
            residuals.add(limit_weight * excess).by_parameter(0, dof.parameter, limit_weight);
        }
    });
}

}  // namespace

const Term joint_range_term{"joint_range", add_joint_range, 1, true, Limit::limb_move};

}  // namespace footplant
