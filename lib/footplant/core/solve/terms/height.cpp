// A resting site is at the height of its support, and one that swings keeps its height over it.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per metre. It outweighs the drag of a heel, which would pitch the foot off its support.
constexpr double height_weight = 500;

/// It yields from an error of this many metres, at full confidence.
constexpr double height_tolerance = 5e-4;

void add_height(const Window& window, Residuals& residuals) {
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (!schedule.height.empty() && schedule.confidence[window.frame()] > 0) {
            const double scale = height_weight * schedule.confidence[window.frame()];
            const double radius = window.problem().body.limbs[limb].sites[site].radius;
            residuals
                .add(scale * (window.position(0, limb, site).y() - radius - schedule.height[window.frame()]),
                     {.huber = height_weight * height_tolerance})
                .by_site(0, limb, site, along(scale * Vec3::UnitY()));
        }
    });
}

}  // namespace

const Term height_term{"height", add_height};

}  // namespace footplant
