// The root gets nearly as far as it did, each way along the ground: a lunge keeps its reach.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

void add_reach(const Window& window, Residuals& residuals) {
    for (const auto& [frame, inward, room] : window.problem().extremes) {
        const Vec3 shift(window.value(0, 0), 0, window.value(0, 2));
        const double excess = inward.dot(shift) - room;
        if (excess > 0 && std::abs(frame - window.frame()) < window.knots().stride) {
            residuals.add(limit_weight * excess)
                .by_parameter(0, 0, limit_weight * inward.x())
                .by_parameter(0, 2, limit_weight * inward.z());
        }
    }
}

}  // namespace

const Term reach_term{"reach", add_reach, 1, false, Limit::reach};

}  // namespace footplant
