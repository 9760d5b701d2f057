#include "footplant/core/solve/window.h"

namespace footplant {

const LimbPose& Window::pose_anew(int knot, int limb, Posed& posed) const {
    posed.knot = knot;
    pose_limb(problem(), problem().body.limbs[limb], knots_.frames[knot], &parameters_(0, knot), posed.pose);
    return posed.pose;
}

std::array<double, longest_span> Window::jerk_factors() const {
    // A divided difference, since the knots may be uneven.
    std::array<double, longest_span> factors{};
    for (int step = 0; step < longest_span; ++step) {
        double product = 1;
        for (int other = 0; other < longest_span; ++other) {
            product *= other == step ? 1 : (frame(step) - frame(other)) * problem().dt;
        }
        factors[step] = 6 / product;
    }
    return factors;
}

std::pair<Vec3, Vec3> Window::jerks(int limb, int site, const std::array<double, longest_span>& factors) const {
    std::pair<Vec3, Vec3> jerks{Vec3::Zero(), Vec3::Zero()};
    for (int step = 0; step < longest_span; ++step) {
        jerks.first += factors[step] * input(step, limb, site);
        jerks.second += factors[step] * position(step, limb, site);
    }
    return jerks;
}

}  // namespace footplant
