// No site goes under the floor, at a knot or at the frames around it.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_floor(const Window& window, Residuals& residuals) {
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        const Signal& rises = schedule.least_rise;
        if (rises.empty()) {
            return;
        }
        const FrameRange near = widened({window.frame(), window.frame() + 1}, window.knots().stride / 2, count(rises));
        const double least = *std::max_element(rises.begin() + near.start, rises.begin() + near.end);
        if (const double depth = least - window.offset(0, limb, site).y(); depth > limit_rounding) {
            residuals.add(limit_weight * depth).by_site(0, limb, site, along(-limit_weight * Vec3::UnitY()));
        }
    });
}

}  // namespace

const Term floor_term{"floor", add_floor};

}  // namespace footplant
