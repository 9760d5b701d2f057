// A site goes to its target, where each frame is solved alone.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// Per metre. The change that meets a target is small, so this leaves micrometres.
constexpr double target_weight = 1000;

void add_target(const Window& window, Residuals& residuals) {
    if (window.knots().targets == nullptr) {
        return;
    }
    window.each_site([&](int limb, int site, const SiteSchedule& /*schedule*/) {
        const auto& [position, firmness, holds_height] = (*window.knots().targets)[limb][site];
        if (!firmness.empty() && firmness[window.frame()] > 0) {
            const double scale = target_weight * firmness[window.frame()];
            const Mat3 weight = holds_height ? Mat3(scale * Mat3::Identity()) : over_ground(scale);
            residuals.add(weight * (window.position(0, limb, site) - position[window.frame()]))
                .by_site(0, limb, site, weight);
        }
    });
}

}  // namespace

const Term target_term{"target", add_target, 1, true};

}  // namespace footplant
