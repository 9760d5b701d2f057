// A cycle that is played in place is keyed by hand and seen again and again, so nothing in it moves far.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// In metres, what the pull of a plant has taken of this limit. The exact lock is not to undo that.
constexpr double limit_overshoot = 0.001;

void add_cycle_move(const Window& window, Residuals& residuals) {
    const double furthest =
        window.problem().bounds.cycle_move + (window.knots().targets != nullptr ? limit_overshoot : 0);
    if (furthest == no_limit) {
        return;
    }
    const Mat3 weight = limit_weight * Mat3::Identity();
    window.each_site([&](int limb, int site, const SiteSchedule& /*schedule*/) {
        if (const Vec3 move = window.offset(0, limb, site); move.norm() > furthest) {
            residuals.add(weight * move, {limit_weight * furthest}).by_site(0, limb, site, weight);
        }
    });
    if (window.shift().norm() > furthest) {
        residuals.add(weight * window.shift(), {limit_weight * furthest}).by_shift(0, weight);
    }
}

}  // namespace

const Term cycle_move_term{"cycle_move", add_cycle_move, 1, true, Limit::cycle_move};

}  // namespace footplant
