#include "footplant/core/analysis/air.h"

#include "footplant/core/analysis/contacts.h"

namespace footplant {
namespace {

/// The shares of the time in which some foot shows each sign, and typical speeds.
struct Signs {
    double keeps_height = 0;  ///< In the world or against the hips, which may bob in error.
    double stands_flat = 0;   ///< It keeps its height in the world, and lies flat.
    double bears = 0;         ///< It is much slower than the hips.
    double hands_up = 0;
    double hip_speed = 0;
    double low_foot_speed = 0;
};

Signs signs_of(const Body& body, const ContactFeatures& features, const TakeContext& context,
               const AirOptions& options) {
    const Path hips = velocity_of(body.pelvis, body.dt, options.steady_smoothing);
    const auto toes = tabulate<Path>(
        count(body.legs), [&](int leg) { return velocity_of(body.legs[leg].toe, body.dt, options.steady_smoothing); });
    Signs signs;
    double samples = 1e-9;
    for (int i = 0; i < body.intervals(); i += sparse_stride(body.dt)) {
        if (features.held[i] != 0) {
            continue;
        }
        bool keeps_height = false;
        bool stands_flat = false;
        bool bears = false;
        const auto height = [&](const FootFeatures& foot) { return foot.height[i]; };
        const auto lowest = std::ranges::min_element(features.feet, {}, height) - features.feet.begin();
        for (int leg = 0; leg < count(toes); ++leg) {
            const Vec3& toe = toes[leg][i];
            const Vec3 foot = body.legs[leg].foot(i);
            const bool is_steady = std::abs(toe.y()) < options.steady_rise;
            const bool is_down =
                features.feet[leg].height[i] < features.feet[lowest].height[i] + options.steady_rise / 10;
            const bool is_locked = horizontal(features.feet[leg].toe[i]).norm() < exact_speed &&
                                   features.pelvis[i].norm() > options.steady_rise;
            keeps_height =
                keeps_height ||
                (is_down && (is_steady || is_locked || std::abs(toe.y() - hips[i].y()) < options.steady_rise / 2));
            stands_flat =
                stands_flat || (is_steady && foot.y() <= context.flat_heels[leg] + options.pointed_share * foot.norm());
            bears = bears || toe.norm() < options.bearing_share * hips[i].norm();
        }
        const auto is_up = [&](const Path& hand) { return hand[i].y() > body.pelvis[i].y() + options.hanging_hands; };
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

Flags find_airborne(const Body& body, const ContactFeatures& features, const TakeContext& context,
                    const AirOptions& options) {
    const Signs signs = signs_of(body, features, context, options);
    const bool travels = signs.hip_speed > options.travelling_speed;
    // The faster the feet sweep, the briefer their stances may be.
    const double least_steady =
        options.least_steady_share *
        (1 - smoothstep(options.running_speed / 3, options.running_speed, signs.low_foot_speed));
    if (!travels && signs.keeps_height < least_steady) {
        return tabulate<std::uint8_t>(body.frames(), [](int /*frame*/) { return true; });
    }
    const Path apart = tabulate<Vec3>(
        body.frames(), [&](int i) { return horizontal(body.legs.front().toe[i] - body.legs.back().toe[i]); });
    const bool steps = extent_of(apart, {0, count(apart)}) > options.step_range;
    const bool stands = signs.stands_flat > options.standing_share && signs.hands_up < 0.5;
    // A take with no step has no evidence of a floor in itself, unless its feet are plainly what holds still.
    const bool has_own_floor = (steps && (stands || (travels && signs.bears > options.running_bears))) ||
                               (stands && (signs.bears > options.standing_bears || !context.is_floor_witnessed));
    const Signal lowest = lowest_toe(body);
    return tabulate<std::uint8_t>(
        body.frames(), [&](int i) { return !has_own_floor && lowest[i] > context.floor + options.off_the_floor; });
}

}  // namespace footplant
