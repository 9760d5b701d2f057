#include "footplant/core/analysis/air.h"

namespace footplant {
namespace {

constexpr double steady_smoothing = 0.04;
/// A foot that rises or sinks more slowly than this, in m/s, keeps its height.
constexpr double steady_rise = 0.09;
/// A heel that is higher over its toe than at rest, by this share of the foot, points the foot down.
constexpr double pointed_share = 0.3;
/// Below running speed some foot is always down, so one must keep its height for at least this share of the time.
constexpr double least_steady_share = 0.35;
constexpr double running_speed = 1.4;
constexpr double travelling_speed = 0.3;
/// Feet that range this far against each other take steps.
constexpr double step_range = 0.25;
/// A foot that is this much slower than the hips bears them.
constexpr double bearing_share = 0.4;
constexpr double off_the_floor = 0.2;
constexpr double hanging_hands = 0.75;

/// The shares of the time in which some foot shows each sign, and typical speeds.
struct Signs {
    double keeps_height = 0;  ///< In the world or against the hips, which may bob in error.
    double stands_flat = 0;   ///< It keeps its height in the world, and lies flat.
    double bears = 0;         ///< It is much slower than the hips.
    double hands_up = 0;
    double hip_speed = 0;
    double low_foot_speed = 0;
};

Signs signs_of(const Body& body, const TakeContext& context) {
    const Path hips = velocity_of(body.pelvis, body.dt, steady_smoothing);
    const auto toes = tabulate<Path>(
        count(body.legs), [&](int leg) { return velocity_of(body.legs[leg].toe, body.dt, steady_smoothing); });
    Signs signs;
    double samples = 0;
    for (int i = 0; i < body.intervals(); i += sparse_stride(body.dt)) {
        bool keeps_height = false;
        bool stands_flat = false;
        bool bears = false;
        int lowest = 0;
        for (int leg = 0; leg < count(toes); ++leg) {
            const Vec3& toe = toes[leg][i];
            const Vec3 foot = body.legs[leg].foot(i);
            const bool is_steady = std::abs(toe.y()) < steady_rise;
            keeps_height = keeps_height || is_steady || std::abs(toe.y() - hips[i].y()) < steady_rise / 2;
            stands_flat =
                stands_flat || (is_steady && foot.y() <= context.flat_heels[leg] + pointed_share * foot.norm());
            bears = bears || toe.norm() < bearing_share * hips[i].norm();
            lowest = body.legs[leg].toe[i].y() < body.legs[lowest].toe[i].y() ? leg : lowest;
        }
        const auto is_up = [&](const Path& hand) { return hand[i].y() > body.pelvis[i].y() + hanging_hands; };
        signs.keeps_height += keeps_height ? 1 : 0;
        signs.stands_flat += stands_flat ? 1 : 0;
        signs.bears += bears ? 1 : 0;
        signs.hands_up += std::ranges::any_of(body.hands, is_up) ? 1 : 0;
        signs.hip_speed += horizontal(hips[i]).norm();
        signs.low_foot_speed += horizontal(toes[lowest][i]).norm();
        ++samples;
    }
    return {signs.keeps_height / samples, signs.stands_flat / samples, signs.bears / samples,
            signs.hands_up / samples,     signs.hip_speed / samples,   signs.low_foot_speed / samples};
}

}  // namespace

Flags find_airborne(const Body& body, const TakeContext& context) {
    const Signs signs = signs_of(body, context);
    const bool travels = signs.hip_speed > travelling_speed;
    const bool runs = signs.low_foot_speed > running_speed;
    if (!travels && !runs && signs.keeps_height < least_steady_share) {
        return Flags(body.frames(), 1);
    }
    const Path apart = tabulate<Vec3>(
        body.frames(), [&](int i) { return horizontal(body.legs.front().toe[i] - body.legs.back().toe[i]); });
    const bool steps = extent_of(apart, {0, count(apart)}) > step_range;
    const bool stands = signs.stands_flat > least_steady_share && signs.hands_up < 0.5;
    // A take with no step has no evidence of a floor in itself, unless its feet are plainly what holds still.
    const bool has_own_floor = (steps && (stands || (travels && signs.bears > least_steady_share / 3))) ||
                               (stands && (signs.bears > 2 * least_steady_share || !context.is_floor_witnessed));
    const Signal lowest = lowest_toe(body);
    return tabulate<std::uint8_t>(body.frames(),
                                  [&](int i) { return !has_own_floor && lowest[i] > context.floor + off_the_floor; });
}

}  // namespace footplant
