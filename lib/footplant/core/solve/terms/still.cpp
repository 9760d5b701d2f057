// A resting site does not move over the ground. It holds as friction does: exactly up to some force, and then it
// slips. Its grip is least at the ends of a stance, so a plant that cannot be held whole slips there first.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per m/s. It leaves under a ten-thousandth of a slide.
constexpr double still_weight = 100;
/// The speed in m/s from which a site slips, per second from the nearer end of its stance.
constexpr double slip_speed = 1.25e-3;

void add_still(const Window& window, Residuals& residuals) {
    const double scale = still_weight / window.dt();
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (const double rest = mean_over(schedule.rest, window.intervals()); rest > 0) {
            residuals.add(scale * horizontal(window.slip(limb, site)), {.huber = still_weight * slip_speed * rest})
                .by_slip(limb, site, over_ground(scale));
        }
    });
}

}  // namespace

const Term still_term{"still", add_still, 2};

}  // namespace footplant
