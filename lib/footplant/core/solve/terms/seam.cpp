// A cycle that does not close gets no wider a seam between its last pose and its first.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_seam(const Window& window, Residuals& residuals) {
    if (window.knot() > 0 || !window.problem().bounds.keeps_seam) {
        return;
    }
    const int last = window.knots().last;
    const Mat3 weight = limit_weight * Mat3::Identity();
    const Mat3 upward = weight - over_ground(limit_weight);
    window.each_site([&](int limb, int site, const SiteSchedule& /*schedule*/) {
        const auto move = [&](int step) -> Vec3 {
            return window.offset(step, limb, site) - horizontal(window.shift(step));
        };
        const Vec3 input = window.input(last, limb, site) - window.input(0, limb, site) - window.problem().travel;
        if (const Vec3 gap = input + move(last) - move(0); gap.norm() > input.norm() + limit_rounding) {
            residuals.add(weight * gap, {limit_weight * input.norm()})
                .by_shift(0, -upward)
                .by_reach(0, limb, site, -weight)
                .by_shift(last, upward)
                .by_reach(last, limb, site, weight);
        }
    });
}

}  // namespace

const Term seam_term{"seam", add_seam, 1, false, Limit::seam};

}  // namespace footplant
