#include "footplant/core/solve/window.h"

namespace footplant {

Vec3 Window::slip(int limb, int site) const {
    const Path& anchor = problem().schedule.sites[limb][site].anchor;
    return position(1, limb, site) - position(0, limb, site) - anchor[frame(1)] + anchor[frame(0)];
}

double Window::jerk_factor(int step) const {
    // A divided difference, since the knots may be uneven.
    double product = 1;
    for (int other = 0; other < longest_span; ++other) {
        product *= other == step ? 1 : (frame(step) - frame(other)) * problem().dt;
    }
    return 6 / product;
}

std::pair<Vec3, Vec3> Window::jerks(int limb, int site) const {
    std::pair<Vec3, Vec3> jerks{Vec3::Zero(), Vec3::Zero()};
    for (int step = 0; step < longest_span; ++step) {
        jerks.first += jerk_factor(step) * input(step, limb).sites[site].position;
        jerks.second += jerk_factor(step) * position(step, limb, site);
    }
    return jerks;
}

const LimbPose& Window::pose(int step, int limb) const {
    const int knot = knot_ + step;
    if (poses_ != nullptr) {
        return (*poses_)[knot][limb];
    }
    Posed& posed = posed_[knot % longest_span];
    if (posed.knot != knot) {
        posed.knot = knot;
        posed.limbs.resize(knots_.limbs.end);
        for (int i = knots_.limbs.start; i < knots_.limbs.end; ++i) {
            pose_limb(problem(), problem().body.limbs[i], frame(step), &parameters_(0, knot), posed.limbs[i]);
        }
    }
    return posed.limbs[limb];
}

}  // namespace footplant
