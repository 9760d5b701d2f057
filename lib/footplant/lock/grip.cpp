#include "footplant/lock/grip.h"

#include "footplant/motion/curve_fit.h"

namespace footplant {
namespace {

// A turn of the foot fades over these times once it is no longer flat.
constexpr double turn_level_time = 0.08;
constexpr double turn_straight_time = 0.04;
/// A foot that rolls on or off the ground is not still, but should keep its motion over the ground.
constexpr double rolling_grip = 0.5;
/// A toe joint rises as its foot rolls, so its height is held only as firmly as the foot is at rest.
constexpr double resting_vertical_grip = 1;

Path flat_foot_turn(const Body& body, const Footing& footing, int leg, const Signal& hold) {
    const LegPath& path = body.legs[leg];
    const Vec3 tilt = footing.floor.flattens ? footing.floor.gradient : Vec3::Zero();
    CurveFit<Vec3> fit(body.frames());
    fit.want_smooth(turn_level_time / body.dt, turn_straight_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        const bool held = footing.restraints.legs[leg][frame] != 0;
        fit.want_value(frame, {0, held ? 0 : -tilt.dot(path.foot(frame)), 0}, held ? square(hard_grip / body.dt) : 1);
        if (frame < body.edges() && footing.stillness[leg].both(frame)) {
            fit.want_step(frame, hold[frame] * (path.foot(frame) - path.foot(frame + 1)), square(hard_grip / body.dt));
        }
    }
    Path turn = std::move(fit).solve();
    for (int frame = 0; frame < body.frames(); ++frame) {
        const Vec3 foot = path.foot(frame);
        turn[frame] = foot.norm() * unit_or(foot + turn[frame], Vec3::Zero()) - foot;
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
