// A site goes to its target, where a limb is solved frame by frame.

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
        const auto& [position, firmness] = (*window.knots().targets)[limb][site];
        if (!firmness.empty() && !firmness[window.frame()].isZero(0)) {
            const Mat3 weight = (target_weight * firmness[window.frame()]).asDiagonal();
            residuals.add(weight * (window.position(0, limb, site) - position[window.frame()]))
                .by_site(0, limb, site, weight);
        }
    });
}

}  // namespace

const Term target_term{"target", add_target, 1, true};

}  // namespace footplant
