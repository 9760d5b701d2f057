#include "footplant/core/motion/knee.h"

#include <cmath>

namespace footplant {
namespace {

constexpr double no_bone = 1e-12;
constexpr double pop_smoothing = 0.012;
// A knee that is overstretched by less than the first bends forward. Past the second, backward is its way.
constexpr double overstretched = radians(12);
constexpr double bends_backward = radians(30);

}  // namespace

Knee::Knee(const LegPose& pose) {
    const Vec3 thigh = pose.knee - pose.hip;
    const Vec3 shin = pose.heel - pose.knee;
    const double along = thigh.dot(pose.side) * shin.dot(pose.side);
    const double cosine = thigh.dot(shin) - along;
    const double sine = thigh.cross(shin).dot(pose.side);
    const double product = std::sqrt(square(cosine) + square(sine));
    base_ = thigh.squaredNorm() + shin.squaredNorm() + 2 * along;
    swing_ = 2 * product;
    if (product > no_bone) {
        cosine_ = cosine / product;
        sine_ = sine / product;
    }
}

double Knee::bend() const {
    return std::atan2(sine_, cosine_);
}

double Knee::change_for(double length) const {
    if (swing_ <= 2 * no_bone) {
        return 0;
    }
    const double cosine = std::clamp((square(length) - base_) / swing_, -1.0, 1.0);
    const double sine = std::sqrt(1 - square(cosine));
    const double change =
        std::atan2(sine * cosine_ - cosine * std::abs(sine_), cosine * cosine_ + sine * std::abs(sine_));
    return sine_ >= 0 ? change : change * (1 - 2 * smoothstep(overstretched, bends_backward, -bend()));
}

Signal bends_of(const LegPath& leg) {
    Signal bends = tabulate<double>(count(leg.hip), [&](int frame) { return Knee(leg.at(frame)).bend(); });
    for (int frame = 1; frame < count(bends); ++frame) {
        if (const double jump = bends[frame] - bends[frame - 1]; std::abs(jump) > pi) {
            bends[frame] -= 2 * pi * std::round(jump / (2 * pi));
        }
    }
    return bends;
}

Signal pops_of(const Signal& bends, double dt) {
    const int last = count(bends) - 1;
    const Signal second = tabulate<double>(count(bends), [&](int frame) {
        return frame > 0 && frame < last ? bends[frame - 1] - 2 * bends[frame] + bends[frame + 1] : 0;
    });
    Signal pops = blurred(second, pop_smoothing / dt);
    for (double& pop : pops) {
        pop = std::abs(pop) / square(dt);
    }
    return pops;
}

}  // namespace footplant
