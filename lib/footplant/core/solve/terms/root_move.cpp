// The root stays near its path: within --max-root-move, and much nearer except in a long stance.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_root_move(const Window& window, Residuals& residuals) {
    const Problem& problem = window.problem();
    const double furthest =
        std::min(problem.bounds.root_move, problem.bounds.root_sway / problem.root.firmness[window.frame()]);
    if (const Vec3 move(window.change(0, 0), 0, window.change(0, 2)); move.norm() > furthest) {
        residuals.add(limit_weight * move, {limit_weight * furthest})
            .by_parameter(0, 0, limit_weight * Vec3::UnitX())
            .by_parameter(0, 2, limit_weight * Vec3::UnitZ());
    }
}

}  // namespace

const Term root_move_term{"root_move", add_root_move, 1, false, Limit::root_move};

}  // namespace footplant
