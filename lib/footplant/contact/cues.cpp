#include "footplant/contact/cues.h"

#include <limits>

namespace footplant {
namespace {

/// Hides the jitter of capture at high frame rates, and leaves a clip at 30 fps as it is.
constexpr double velocity_smoothing = 0.011;
/// The floor under a foot is the lowest that any toe gets within this time. It is short, so as to follow stairs.
constexpr double floor_radius = 0.2;

// At each of these values a foot looks a good third as likely to be resting.
constexpr double telling_height = 0.04;
constexpr double telling_rise = 0.3;   // m/s
constexpr double telling_roll = 0.6;   // m/s of the heel about the toe
constexpr double telling_change = 15;  // m/s²

Signal running_floor(const Body& body) {
    Signal lowest(body.edges(), std::numeric_limits<double>::max());
    for (const LegPath& leg : body.legs) {
        for (int edge = 0; edge < body.edges(); ++edge) {
            lowest[edge] = std::min(lowest[edge], (leg.toe[edge].y() + leg.toe[edge + 1].y()) / 2);
        }
    }
    return running_minimum(lowest, frames_in(floor_radius, body.dt));
}

FootCues read_foot(const LegPath& leg, const Signal& floor, double dt) {
    FootCues foot{velocity_of(leg.toe, dt, velocity_smoothing), velocity_of(leg.heel, dt, velocity_smoothing)};
    const int last = count(floor) - 1;
    const int apart = sparse_stride(dt);
    foot.resting = tabulate<double>(count(floor), [&](int edge) {
        const Vec3& velocity = foot.toe[edge];
        const double height = (leg.toe[edge].y() + leg.toe[edge + 1].y()) / 2 - floor[edge];
        // The steadier side counts, or the ends of a short plant would be all there is of it.
        const double change = std::min((foot.toe[std::min(edge + apart, last)] - velocity).squaredNorm(),
                                       (foot.toe[std::max(edge - apart, 0)] - velocity).squaredNorm());
        return bell(square(height / telling_height) + square(velocity.y() / telling_rise) +
                    (foot.heel[edge] - velocity).squaredNorm() / square(telling_roll) +
                    change / square(telling_change * apart * dt));
    });
    return foot;
}

}  // namespace

Cues read_cues(const Body& body) {
    Cues cues{body.dt, velocity_of(body.pelvis, body.dt, velocity_smoothing)};
    for (Vec3& velocity : cues.pelvis) {
        velocity.y() = 0;
    }
    const Signal floor = running_floor(body);
    for (const LegPath& leg : body.legs) {
        cues.feet.push_back(read_foot(leg, floor, body.dt));
    }
    return cues;
}

}  // namespace footplant
