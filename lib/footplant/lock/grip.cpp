#include "footplant/lock/grip.h"

#include "footplant/motion/curve_fit.h"

namespace footplant {
namespace {

// A turn of the foot fades over these times once it is no longer flat.
constexpr double turn_level_time = 0.08;
constexpr double turn_straight_time = 0.04;
// A flat foot must not swivel at all. Its pitch hardly moves the heel over the ground, and changing it bends the knee.
constexpr double swivel_grip = 10;
constexpr double pitch_grip = 0.08;
/// A foot that rolls on or off the ground is not still, but should keep its motion over the ground.
constexpr double rolling_grip = 0.5;
/// A toe joint rises as its foot rolls, so its height is held only as firmly as the foot is at rest.
constexpr double resting_vertical_grip = 1;

/// The smooth change of the vector from toe to heel that holds it still, with weight `grip`, while the foot is flat.
Path steadying(const Body& body, const Footing& footing, int leg, const Signal& hold, double grip) {
    const LegPath& path = body.legs[leg];
    const Vec3 tilt = footing.floor.flattens ? footing.floor.gradient : Vec3::Zero();
    CurveFit<Vec3> fit(body.frames());
    fit.want_smooth(turn_level_time / body.dt, turn_straight_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        const bool held = footing.restraints.legs[leg][frame] != 0;
        fit.want_value(frame, {0, held ? 0 : -tilt.dot(path.foot(frame)), 0}, held ? square(hard_grip / body.dt) : 1);
        if (frame < body.edges() && footing.stillness[leg].both(frame)) {
            fit.want_step(frame, hold[frame] * (path.foot(frame) - path.foot(frame + 1)), square(grip / body.dt));
        }
    }
    return std::move(fit).solve();
}

Path flat_foot_turn(const Body& body, const Footing& footing, int leg, const Signal& hold) {
    const Path pitch = steadying(body, footing, leg, hold, pitch_grip);
    Path turn = steadying(body, footing, leg, hold, swivel_grip);
    for (int frame = 0; frame < body.frames(); ++frame) {
        const Vec3 foot = body.legs[leg].foot(frame);
        // The heading is that of the steadied foot, and the length along the ground that of the input.
        const Vec3 heading = unit_or(level(foot + turn[frame]), Vec3::Zero());
        const Vec3 swivel =
            (level(foot).norm() * heading - level(foot)) * smoothstep(0, foot.norm() / 2, level(foot).norm());
        const Vec3 rise(0, pitch[frame].y(), 0);
        turn[frame] = foot.norm() * unit_or(foot + swivel + rise, Vec3::Zero()) - foot;
    }
    return turn;
}

}  // namespace

Grip grip_of(const Body& body, const Footing& footing, int leg, const Signal& hold) {
    const LegPath& path = body.legs[leg];
    const FootStillness& still = footing.stillness[leg];
    const Floor& floor = footing.floor;
    const Flags& held = footing.restraints.legs[leg];
    Grip grip{flat_foot_turn(body, footing, leg, hold), Path(body.edges(), Vec3::Zero()), Signal(body.edges()),
              Signal(body.edges())};
    for (const Plant& step : footing.steps[leg]) {
        for (int edge = step.start; edge < step.end - 1; ++edge) {
            if (held[edge] != 0 && held[edge + 1] != 0) {
                continue;
            }
            grip.horizontal[edge] = still.either(edge) ? hard_grip : rolling_grip;
            if (still.toe[edge] != 0) {
                const Vec3 lift(0, floor.lift[edge + 1] - floor.lift[edge], 0);
                grip.step[edge] = hold[edge] * (path.toe[edge] - path.toe[edge + 1] - lift);
                const Signal& firmness = floor.legs[leg].firmness;
                grip.vertical[edge] =
                    floor.leaves_heights ? 0 : resting_vertical_grip * std::min(firmness[edge], firmness[edge + 1]);
            } else if (still.heel[edge] != 0) {
                grip.step[edge] =
                    hold[edge] * (path.heel[edge] - path.heel[edge + 1]) + grip.turn[edge] - grip.turn[edge + 1];
            } else {
                grip.step[edge] = -hold[edge] * body.dt * footing.slip[edge];
            }
        }
    }
    return grip;
}

}  // namespace footplant
