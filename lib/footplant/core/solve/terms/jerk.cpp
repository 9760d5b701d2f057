// Sites jerk no more than they did. The limit is on the mean, so this has a price only while the mean is too high.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_jerk(const Window& window, Residuals& residuals) {
    const double price = window.knots().jerk_price;
    if (price == 0) {
        return;
    }
    window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
        if (schedule.rest.empty()) {
            return;
        }
        const auto [input, jerk] = window.jerks(limb, site);
        if (const double slack = input.norm(); jerk.norm() > slack) {
            residuals.add(price * jerk, {price * slack});
            for (int step = 0; step < longest_span; ++step) {
                residuals.by_site(step, limb, site, price * window.jerk_factor(step) * Mat3::Identity());
            }
        }
    });
}

}  // namespace

const Term jerk_term{"jerk", add_jerk, 4, false, Limit::jerk};

}  // namespace footplant
