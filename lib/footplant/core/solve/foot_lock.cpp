#include "footplant/core/solve/foot_lock.h"

#include <cmath>

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

// A turn of the foot fades over these times once it is no longer flat.
constexpr double turn_level_time = 0.04;
constexpr double turn_straight_time = 0.03;
// A flat foot must not swivel at all. Its pitch hardly moves the heel over the ground, and changing it bends the knee.
constexpr double swivel_weight = 10;
constexpr double pitch_weight = 0.08;
constexpr double rough_pitch_weight = 0.3;
/// A foot that rolls on or off the ground is not still, but should keep its motion over the ground.
constexpr double rolling_weight = 0.2;
/// How firmly the height of a planted foot is held.
struct HeightWeights {
    double steadiness;  ///< The weight on the vertical speed of its sole.
    double standing;    ///< The weight that keeps it from being lifted off the floor to spare a knee.
};

// What a foot of good capture does vertically is mostly true, and fighting it bends the knee. The more the clip
// slides, the less that holds.
constexpr HeightWeights captured_height{0.04, 25};
constexpr HeightWeights damaged_height{0.8, 300};
constexpr double rise_straight_time = 0.03;
constexpr double swing_weight = 0.1;

/// `hold`, but none where the toe is locked already: what is only softened would be softened again at each pass.
Signal where_it_slides(const Body& body, int leg, Signal hold) {
    const Path& toe = body.legs[leg].toe;
    for (int interval = 0; interval < body.intervals(); ++interval) {
        hold[interval] *=
            horizontal(toe[interval + 1] - toe[interval]).squaredNorm() < square(exact_speed * body.dt) ? 0 : 1;
    }
    return hold;
}

/// The smooth change of the vector from toe to heel that holds it still, with `weight`, while the foot is flat.
Path steadying(const Body& body, const ContactConstraints& constraints, int leg, const Signal& hold, double weight) {
    const LegPath& path = body.legs[leg];
    const Vec3 tilt = constraints.floor.flattens ? constraints.floor.gradient : Vec3::Zero();
    CurveFit<Vec3> fit(body.frames());
    fit.add_smoothness(turn_level_time / body.dt, turn_straight_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        const bool held = constraints.pinned.legs[leg][frame] != 0;
        fit.add_value(frame, {0, held ? 0 : -tilt.dot(path.foot(frame)), 0}, held ? square(hard_weight / body.dt) : 1);
        if (frame < body.intervals() && constraints.stillness[leg].both(frame)) {
            fit.add_difference(frame, hold[frame] * (path.foot(frame) - path.foot(frame + 1)),
                               square(weight / body.dt));
        }
    }
    return std::move(fit).solve();
}

Path flat_foot_turn(const Body& body, const ContactConstraints& constraints, int leg, const Signal& hold) {
    const Path pitch = steadying(body, constraints, leg, where_it_slides(body, leg, hold),
                                 std::lerp(pitch_weight, rough_pitch_weight, constraints.floor.roughness));
    Path turn = steadying(body, constraints, leg, hold, swivel_weight);
    for (int frame = 0; frame < body.frames(); ++frame) {
        const Vec3 foot = body.legs[leg].foot(frame);
        // The heading is that of the steadied foot, and the length along the ground that of the input.
        const Vec3 heading = unit_or(horizontal(foot + turn[frame]), Vec3::Zero());
        const Vec3 swivel = (horizontal(foot).norm() * heading - horizontal(foot)) *
                            smoothstep(0, foot.norm() / 2, horizontal(foot).norm());
        const Vec3 rise(0, pitch[frame].y(), 0);
        turn[frame] = foot.norm() * unit_or(foot + swivel + rise, Vec3::Zero()) - foot;
    }
    return turn;
}

Signal planted_rise(const Body& body, const ContactConstraints& constraints, int leg, const Signal& hold,
                    double weight) {
    const Floor& floor = constraints.floor;
    if (floor.leaves_heights) {
        return Signal(body.frames());
    }
    const LegFloor& under = floor.legs[leg];
    // Only what both the toe and the heel do is an error: one of them alone moves as the foot rolls.
    const auto sinking = [&](int interval) {
        const double lift = floor.lift[interval] - floor.lift[interval + 1];
        const double toe = body.legs[leg].toe[interval].y() - body.legs[leg].toe[interval + 1].y() + lift;
        const double heel = body.legs[leg].heel[interval].y() - body.legs[leg].heel[interval + 1].y() + lift;
        return std::clamp(toe, std::min(heel, 0.0), std::max(heel, 0.0));
    };
    CurveFit<double> fit(body.frames());
    fit.add_smoothness(0, rise_straight_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        fit.add_value(frame, under.settle[frame], under.firmness[frame] > 0 ? 1 : swing_weight);
        if (frame < body.intervals() && constraints.stillness[leg].toe[frame] != 0) {
            const double firmness = std::min(under.firmness[frame], under.firmness[frame + 1]);
            // Where the clip is rough, or its floor is given, all of a planted toe's rise is an error.
            const double sureness = floor.flattens ? 1 : floor.roughness;
            const double step =
                std::lerp(hold[frame] * sinking(frame), under.settle[frame + 1] - under.settle[frame], sureness);
            fit.add_difference(frame, step, square(weight * std::lerp(firmness, 1, sureness) / body.dt));
        }
    }
    return std::move(fit).solve();
}

/// Whether the toe was keyed to one height while it is planted. Any change of that would show.
bool is_keyed_level(const Path& toe, const Flags& still, double dt) {
    int level_intervals = 0;
    for (int interval = 0; interval < count(still); ++interval) {
        level_intervals +=
            still[interval] != 0 && std::abs(toe[interval + 1].y() - toe[interval].y()) < exact_speed * dt ? 1 : 0;
    }
    return 3 * level_intervals > 2 * count_set(still, {0, count(still)});
}

}  // namespace

FootLock foot_lock(const Body& body, const ContactConstraints& constraints, int leg, const Signal& hold) {
    const LegPath& path = body.legs[leg];
    const FootStillness& still = constraints.stillness[leg];
    const Flags& held = constraints.pinned.legs[leg];
    FootLock lock{flat_foot_turn(body, constraints, leg, hold), Path(body.intervals(), Vec3::Zero()),
                  Signal(body.intervals()),
                  planted_rise(body, constraints, leg, where_it_slides(body, leg, hold),
                               std::lerp(captured_height.steadiness, damaged_height.steadiness, constraints.damage)),
                  std::lerp(captured_height.standing, damaged_height.standing,
                            is_keyed_level(path.toe, still.toe, body.dt) ? 1.0 : constraints.damage)};
    for (const Plant& step : constraints.steps[leg]) {
        for (int interval = step.start; interval < step.end - 1; ++interval) {
            if (held[interval] != 0 && held[interval + 1] != 0) {
                continue;
            }
            lock.weight[interval] = still.either(interval) ? hard_weight : constraints.spares_jerk ? 0 : rolling_weight;
            if (still.toe[interval] != 0) {
                lock.step[interval] = hold[interval] * horizontal(path.toe[interval] - path.toe[interval + 1]);
            } else if (still.heel[interval] != 0) {
                lock.step[interval] = horizontal(hold[interval] * (path.heel[interval] - path.heel[interval + 1]) +
                                                 lock.turn[interval] - lock.turn[interval + 1]);
            } else {
                lock.step[interval] = -hold[interval] * body.dt * constraints.slip[interval];
            }
        }
    }
    for (const int seam : constraints.seams) {
        if (still.toe[seam] != 0 && held[seam + 1] == 0) {
            lock.step[seam] -= hold[seam] * horizontal(constraints.seam_gaps[leg]);
        }
    }
    return lock;
}

}  // namespace footplant
