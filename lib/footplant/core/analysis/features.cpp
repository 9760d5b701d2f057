#include "footplant/core/analysis/features.h"

namespace footplant {
namespace {

/// Hides the jitter of capture at high frame rates, and leaves a clip at 30 fps as it is.
constexpr double velocity_smoothing = 0.011;
/// The floor under a foot is the lowest that any toe gets within this time. It is short, so as to follow stairs.
constexpr double floor_radius = 0.2;

// At each of these values a foot looks a good third as likely to be resting.
constexpr double telling_height = 0.04;
constexpr double telling_heel = 0.06;
constexpr double telling_rise = 0.3;   // m/s
constexpr double telling_roll = 0.6;   // m/s of the heel about the toe
constexpr double telling_change = 15;  // m/s²

Signal running_floor(const std::vector<Signal>& heights, double dt) {
    Signal lowest = heights.front();
    for (const Signal& leg : heights) {
        std::transform(leg.begin(), leg.end(), lowest.begin(), lowest.begin(),
                       [](double a, double b) { return std::min(a, b); });
    }
    return running_minimum(lowest, frames_in(floor_radius, dt));
}

FootFeatures foot_features(const LegPath& leg, const Signal& heights, const Signal& floor, double dt) {
    FootFeatures foot{velocity_of(leg.toe, dt, velocity_smoothing), velocity_of(leg.heel, dt, velocity_smoothing)};
    const int last = count(floor) - 1;
    const int apart = sparse_stride(dt);
    const Signal heels = tabulate<double>(
        count(floor), [&](int interval) { return (leg.heel[interval].y() + leg.heel[interval + 1].y()) / 2; });
    const Signal heel_floor = running_minimum(heels, frames_in(floor_radius, dt));
    foot.resting = tabulate<double>(count(floor), [&](int interval) {
        const Vec3& velocity = foot.toe[interval];
        const double height = heights[interval] - floor[interval];
        // The steadier side counts, or the ends of a short plant would be all there is of it.
        const double change = std::min((foot.toe[std::min(interval + apart, last)] - velocity).squaredNorm(),
                                       (foot.toe[std::max(interval - apart, 0)] - velocity).squaredNorm());
        return bell(square(height / telling_height) + square((heels[interval] - heel_floor[interval]) / telling_heel) +
                    square(velocity.y() / telling_rise) +
                    (foot.heel[interval] - velocity).squaredNorm() / square(telling_roll) +
                    change / square(telling_change * apart * dt));
    });
    return foot;
}

}  // namespace

ContactFeatures contact_features(const Body& body) {
    ContactFeatures features{body.dt, velocity_of(body.pelvis, body.dt, velocity_smoothing)};
    for (Vec3& velocity : features.pelvis) {
        velocity.y() = 0;
    }
    const Signal clearances = toe_clearances(body);
    const auto heights = tabulate<Signal>(count(body.legs), [&](int leg) {
        const Path& toe = body.legs[leg].toe;
        return tabulate<double>(body.intervals(), [&](int interval) {
            return (toe[interval].y() + toe[interval + 1].y()) / 2 - clearances[leg];
        });
    });
    const Signal floor = running_floor(heights, body.dt);
    for (int leg = 0; leg < count(body.legs); ++leg) {
        features.feet.push_back(foot_features(body.legs[leg], heights[leg], floor, body.dt));
    }
    return features;
}

}  // namespace footplant
