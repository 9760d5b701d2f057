#include "footplant/core/motion/knee.h"

#include <cmath>

#include "footplant/core/motion/euler.h"

namespace footplant {
namespace {

constexpr double no_bone = 1e-12;
constexpr double pop_smoothing = 0.012;
// A knee that is overstretched by less than the first bends forward. Past the second, backward is its way.
constexpr double overstretched = radians(12);
constexpr double bends_backward = radians(30);

/// The cosine and the sine of the bend about `side`, both times the lengths of the two bones across that axis.
inline Eigen::Vector2d bend_of(const Vec3& thigh, const Vec3& shin, const Vec3& side) {
    return {thigh.dot(shin) - thigh.dot(side) * shin.dot(side), thigh.cross(shin).dot(side)};
}

}  // namespace

Knee::Knee(const LegPose& pose) {
    const Vec3 thigh = pose.knee - pose.hip;
    const Vec3 shin = pose.heel - pose.knee;
    const Eigen::Vector2d bend = bend_of(thigh, shin, pose.side);
    const double product = bend.norm();
    base_ = thigh.squaredNorm() + shin.squaredNorm() + 2 * thigh.dot(pose.side) * shin.dot(pose.side);
    swing_ = 2 * product;
    if (product > no_bone) {
        cosine_ = bend.x() / product;
        sine_ = bend.y() / product;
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
    Signal bends = polar_angles(tabulate<Eigen::Vector2d>(count(leg.hip), [&](int i) {
        const Eigen::Vector2d bend = bend_of(leg.knee[i] - leg.hip[i], leg.heel[i] - leg.knee[i], leg.side[i]);
        return square(bend.x()) + square(bend.y()) > square(no_bone) ? bend : Eigen::Vector2d(1, 0);
    }));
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
