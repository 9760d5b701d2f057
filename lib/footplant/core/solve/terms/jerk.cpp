// Sites jerk no more than they did. The limit is on the mean, so this has a weight only while the mean is too high.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_jerk(const Window& window, Residuals& residuals) {
    const double weight = window.knots().jerk_weight;
    if (weight == 0) {
        return;
    }
    const auto factors = window.jerk_factors();
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (schedule.rest.empty()) {
            return;
        }
        const auto [input, jerk] = window.jerks(limb, site, factors);
        if (const double slack = input.norm(); jerk.norm() > slack) {
            residuals.add(weight * jerk, {weight * slack});
            for (int step = 0; step < longest_span; ++step) {
                residuals.by_site(step, limb, site, weight * factors[step] * Mat3::Identity());
            }
        }
    });
}

}  // namespace

const Term jerk_term{"jerk", add_jerk, 4, false, Limit::jerk};

}  // namespace footplant
