// A site that lies on the ground beside the one that bears the limb, or rolls on or off it, hardly moves over it.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per m/s. It is a quarter of a plant's, so that the foot may still roll to spare a knee.
constexpr double drag_weight = 25;

void add_drag(const Window& window, Residuals& residuals) {
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (const double scale = drag_weight * mean_over(schedule.drag, window.intervals()) / window.dt(); scale > 0) {
            residuals.add(scale * horizontal(window.slip(limb, site)), {.huber = minor_huber})
                .by_slip(limb, site, over_ground(scale));
        }
    });
}

}  // namespace

const Term drag_term{"drag", add_drag, 2};

}  // namespace footplant
