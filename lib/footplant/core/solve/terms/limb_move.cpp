// No site moves far against the root.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_limb_move(const Window& window, Residuals& residuals) {
    window.each_site([&](int limb, int site, const SiteSchedule& /*schedule*/) {
        const Vec3 move = window.offset(0, limb, site) - window.shift();
        if (const double furthest = window.problem().bounds.limb_move; move.squaredNorm() > square(furthest)) {
            residuals.add(limit_weight * move, {limit_weight * furthest})
                .by_reach(0, limb, site, limit_weight * Mat3::Identity());
        }
    });
}

}  // namespace

const Term limb_move_term{"limb_move", add_limb_move, 1, false, Limit::limb_move};

}  // namespace footplant
