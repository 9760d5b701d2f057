#include "footplant/lock/grip.h"

#include <cmath>

#include "footplant/motion/curve_fit.h"

namespace footplant {
namespace {

// A turn of the foot fades over these times once it is no longer flat.
constexpr double turn_level_time = 0.04;
constexpr double turn_straight_time = 0.03;
// A flat foot must not swivel at all. Its pitch hardly moves the heel over the ground, and changing it bends the knee.
constexpr double swivel_grip = 10;
constexpr double pitch_grip = 0.08;
/// A foot that rolls on or off the ground is not still, but should keep its motion over the ground.
constexpr double rolling_grip = 0.2;
/// How firmly the height of a planted foot is held.
struct HeightGrip {
    double steadiness;  ///< The weight on the vertical speed of its sole.
    double standing;    ///< The weight that keeps it from being lifted off the floor to spare a knee.
};

// What a foot of good capture does vertically is mostly true, and fighting it bends the knee. The more the clip
// slides, the less that holds.
constexpr HeightGrip captured_height{0.04, 25};
constexpr HeightGrip damaged_height{0.8, 300};
constexpr double rise_straight_time = 0.03;
constexpr double swinging_say = 0.1;

/// `hold`, but none where the toe is locked already: what is only softened would be softened again at each pass.
Signal where_it_slides(const Body& body, int leg, Signal hold) {
    const Path& toe = body.legs[leg].toe;
    for (int edge = 0; edge < body.edges(); ++edge) {
        hold[edge] *= level(toe[edge + 1] - toe[edge]).squaredNorm() < square(exact_speed * body.dt) ? 0 : 1;
    }
    return hold;
}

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
    const Path pitch = steadying(body, footing, leg, where_it_slides(body, leg, hold), pitch_grip);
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

Signal planted_rise(const Body& body, const Footing& footing, int leg, const Signal& hold, double grip) {
    const Floor& floor = footing.floor;
    if (floor.leaves_heights) {
        return Signal(body.frames());
    }
    const LegFloor& under = floor.legs[leg];
    // Only what both the toe and the sole do is an error: one of them alone moves as the foot rolls.
    const auto sinking = [&](int edge) {
        const double lift = floor.lift[edge] - floor.lift[edge + 1];
        const double toe = body.legs[leg].toe[edge].y() - body.legs[leg].toe[edge + 1].y() + lift;
        const double sole = under.sole.height[edge] - under.sole.height[edge + 1] + lift;
        return std::clamp(toe, std::min(sole, 0.0), std::max(sole, 0.0));
    };
    CurveFit<double> fit(body.frames());
    fit.want_smooth(0, rise_straight_time / body.dt);
    for (int frame = 0; frame < body.frames(); ++frame) {
        fit.want_value(frame, under.settle[frame], under.sole.firmness[frame] > 0 ? 1 : swinging_say);
        if (frame < body.edges() && footing.stillness[leg].toe[frame] != 0) {
            const double firmness = std::min(under.sole.firmness[frame], under.sole.firmness[frame + 1]);
            fit.want_step(frame, hold[frame] * sinking(frame), square(grip * firmness / body.dt));
        }
    }
    return std::move(fit).solve();
}

/// Whether the toe was keyed to one height while it is planted. Any change of that would show.
bool is_keyed_level(const Path& toe, const Flags& still, double dt) {
    int level_edges = 0;
    for (int edge = 0; edge < count(still); ++edge) {
        level_edges += still[edge] != 0 && std::abs(toe[edge + 1].y() - toe[edge].y()) < exact_speed * dt ? 1 : 0;
    }
    return 3 * level_edges > 2 * count_set(still, {0, count(still)});
}

}  // namespace

Grip grip_of(const Body& body, const Footing& footing, int leg, const Signal& hold) {
    const LegPath& path = body.legs[leg];
    const FootStillness& still = footing.stillness[leg];
    const Flags& held = footing.restraints.legs[leg];
    Grip grip{flat_foot_turn(body, footing, leg, hold), Path(body.edges(), Vec3::Zero()), Signal(body.edges()),
              planted_rise(body, footing, leg, where_it_slides(body, leg, hold),
                           std::lerp(captured_height.steadiness, damaged_height.steadiness, footing.damage)),
              std::lerp(captured_height.standing, damaged_height.standing,
                        is_keyed_level(path.toe, still.toe, body.dt) ? 1.0 : footing.damage)};
    for (const Plant& step : footing.steps[leg]) {
        for (int edge = step.start; edge < step.end - 1; ++edge) {
            if (held[edge] != 0 && held[edge + 1] != 0) {
                continue;
            }
            grip.weight[edge] = still.either(edge) ? hard_grip : rolling_grip;
            if (still.toe[edge] != 0) {
                grip.step[edge] = hold[edge] * level(path.toe[edge] - path.toe[edge + 1]);
            } else if (still.heel[edge] != 0) {
                grip.step[edge] =
                    level(hold[edge] * (path.heel[edge] - path.heel[edge + 1]) + grip.turn[edge] - grip.turn[edge + 1]);
            } else {
                grip.step[edge] = -hold[edge] * body.dt * footing.slip[edge];
            }
        }
    }
    for (const int seam : footing.seams) {
        if (still.toe[seam] != 0 && held[seam + 1] == 0) {
            grip.step[seam] -= hold[seam] * level(footing.seam_gaps[leg]);
        }
    }
    return grip;
}

}  // namespace footplant
