// A cycle that is played in place is keyed by hand and seen again and again, so nothing in it moves far.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_cycle_move(const Window& window, Residuals& residuals) {
    // The exact lock comes after this limit has given its millimetre, and is not to undo that.
    const double furthest = window.problem().bounds.cycle_move + (window.knots().targets != nullptr ? 0.001 : 0);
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
