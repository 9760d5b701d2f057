// A resting site neither rises nor sinks, so far as that is an error.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per m/s. It is far under a plant's, since a change of height goes into the knee.
constexpr double steady_weight = 20;

void add_steady(const Window& window, Residuals& residuals) {
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (const double scale = steady_weight * mean_over(schedule.steadiness, window.intervals()) / window.dt();
            scale > 0) {
            residuals.add(scale * window.slip(limb, site).y(), {.huber = minor_huber})
                .by_slip(limb, site, along(scale * Vec3::UnitY()));
        }
    });
}

}  // namespace

const Term steady_term{"steady", add_steady, 2};

}  // namespace footplant
