// The root keeps its height over the lowest site, and that of a robot over its floor.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_crouch(const Window& window, Residuals& residuals) {
    if (window.problem().is_robot()) {
        if (const double excess = -window.change(0, 1) - window.problem().bounds.crouch; excess > 0) {
            residuals.add(limit_weight * excess).by_parameter(0, 1, -limit_weight);
        }
        return;
    }
    double was = no_limit;
    double is = no_limit;
    std::pair lowest{0, 0};
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (schedule.rest.empty()) {
            return;
        }
        const Vec3& input = window.input(0, limb, site);
        was = std::min(was, input.y());
        if (const double height = window.position(0, limb, site).y() - window.shift().y(); height < is) {
            is = height;
            lowest = {limb, site};
        }
    });
    if (const double excess = is - was - window.problem().bounds.crouch; excess > 0) {
        residuals.add(limit_weight * excess)
            .by_reach(0, lowest.first, lowest.second, along(limit_weight * Vec3::UnitY()));
    }
}

}  // namespace

const Term crouch_term{"crouch", add_crouch, 1, false, Limit::crouch};

}  // namespace footplant
