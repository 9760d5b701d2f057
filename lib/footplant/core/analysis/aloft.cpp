#include "footplant/core/analysis/aloft.h"

#include "footplant/core/analysis/rests.h"

namespace footplant {
namespace {

constexpr double steady_rise = 0.09;    ///< m/s under which a foot keeps its height.
constexpr double flat_share = 0.85;     ///< Of the time, in which some foot of a body that stands lies flat.
constexpr double flat_pitch = 0.36;     ///< Radians by which the heel of a flat foot may be raised.
constexpr double hanging_hands = 0.75;  ///< m over the pelvis.

/// The signs of whether a body stands on anything.
struct Bearing {
    const Body& body;
    const SupportEstimate& support;
    const TakeContext& context;
    const std::vector<Signal>& soles;
    const ContactFeatures& features = support.features;
    Path hips = velocity_of(body.pelvis, body.dt, glitch_time / 2);
    std::vector<Path> toes = tabulate<Path>(
        count(body.legs), [&](int leg) { return velocity_of(body.legs[leg].toe, body.dt, glitch_time / 2); });

    /// The mean of a sign over the time in which anything moves.
    template <typename Sign>
    [[nodiscard]] double mean(const Sign& sign) const {
        double sum = 0;
        int samples = 0;
        for (int i = 0; i < body.intervals(); i += sparse_stride(body.dt)) {
            sum += features.held[i] != 0 ? 0 : sign(i);
            samples += 1 - features.held[i];
        }
        return sum / std::max(samples, 1);
    }

    template <typename Holds>
    [[nodiscard]] double share_of_any_foot(const Holds& holds) const {
        return mean([&](int i) { return 1 - least_of_legs(body, [&](int leg) { return !holds(leg, i); }); });
    }

    [[nodiscard]] bool travels() const {
        return mean([&](int i) { return horizontal(hips[i]).norm(); }) > resting_speed;
    }

    [[nodiscard]] bool is_flat(int leg, int i) const {
        const Vec3 foot = body.legs[leg].foot(i);
        const double flat = context.flat_heels[leg];
        return foot.y() <= flat + std::sqrt(std::max(foot.squaredNorm() - square(flat), 0.0)) * flat_pitch;
    }

    /// Whether its gait sets a foot flat on the floor. Big feet that roll keep no joint at one height.
    [[nodiscard]] bool treads() const {
        for (int leg = 0; leg < count(support.gait.strides); ++leg) {
            for (const Stride& stride : support.gait.strides[leg]) {
                const int middle = (stride.step.start + stride.step.end) / 2;
                if (is_flat(leg, middle) && std::abs(soles[leg][middle]) < near_zero / 2) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Gravity is accounted for while the hips fall, or the lowest foot keeps its height, if only against the hips.
    [[nodiscard]] bool defies_gravity() const {
        const auto lowest = [&](int i) {
            const auto height = [&](const FootFeatures& foot) { return foot.height[i]; };
            return std::ranges::min_element(features.feet, {}, height) - features.feet.begin();
        };
        const double level = share_of_any_foot([&](int leg, int i) {
            const FootFeatures& foot = features.feet[leg];
            const bool is_locked =
                horizontal(foot.toe[i]).norm() < exact_speed && features.pelvis[i].norm() > steady_rise;
            const double rise = std::min(std::abs(toes[leg][i].y()), 2 * std::abs(toes[leg][i].y() - hips[i].y()));
            const bool is_down = foot.height[i] < features.feet[lowest(i)].height[i] + near_floor / 4;
            return features.falling[i] > 0.5 || (is_down && (is_locked || rise < steady_rise));
        });
        // The faster the feet sweep, the briefer their stances may be. But a body that only falls has none.
        const double sweep = mean([&](int i) { return horizontal(toes[lowest(i)][i]).norm(); });
        const double slow =
            share_of_any_foot([&](int leg, int i) { return std::abs(toes[leg][i].y()) < fastest_error; });
        const bool falls = slow < 1 - flat_share && std::abs(mean([&](int i) { return hips[i].y(); })) > fastest_error;
        return falls || (!travels() && 2 * level < 1 - smoothstep(running_speed / 3, running_speed, sweep));
    }

    /// Per frame, whether a foot keeps its height on the file's floor, or lies flat on a ledge while the hips rise or
    /// sink over it. One that dangles through the floor's height goes up and down with the hips.
    [[nodiscard]] Flags standing() const {
        Flags stands(body.frames());
        for (int leg = 0; leg < count(toes) && context.floor && support.is_placed; ++leg) {
            const auto stays = [&](int i) {
                return std::abs(toes[leg][i].y()) <
                       (is_flat(leg, i) ? creep_speed / 2 : 2 * exact_speed + std::abs(hips[i].y()) / 4);
            };
            for (const FrameRange run : runs_where(body.intervals(), stays)) {
                const int middle = (run.start + run.end) / 2;
                const auto [low, high] = std::ranges::minmax(heights_of(slice(body.pelvis, run)));
                const bool is_on_floor = soles[leg][middle] > -near_zero && soles[leg][middle] < near_zero / 2;
                if ((run.size() * body.dt > glitch_time || run.size() == body.intervals()) &&
                    (is_on_floor || (is_flat(leg, middle) && high - low > near_zero / 2))) {
                    fill(stands, widened(run, frames_in(smooth_time, body.dt), body.frames()), true);
                }
            }
        }
        return stands;
    }

    /// Per frame, whether some other part keeps its height on the file's floor.
    [[nodiscard]] Flags lying() const {
        Flags lies(body.frames());
        const std::vector<BodyPart> parts = body.parts();
        for (int part = 0; part < count(parts) && context.floor && support.is_placed; ++part) {
            const PartFeatures& own = features.parts[part];
            const auto stays = [&](int i) {
                const double height = body.path(parts[part])[i].y() - *context.floor;
                return support.posture.parts[part].is_low(i) && height > -near_floor && height < off_the_floor &&
                       std::abs(own.velocity[i].y()) < creep_speed / 2;
            };
            for (const FrameRange run : runs_where(count(own.velocity), stays)) {
                if (run.size() * body.dt > stride_time / 3 || run.size() == body.intervals()) {
                    fill(lies, widened(run, frames_in(smooth_time, body.dt), body.frames()), true);
                }
            }
        }
        return lies;
    }

    /// Per frame, whether it flies, swims or hangs, were no foot `standing`.
    [[nodiscard]] Flags aloft(bool ever_stands) const {
        const double hangs = mean([&](int i) {
            return std::ranges::any_of(
                body.arms, [&](const ArmPath& arm) { return (arm.wrist[i] - body.pelvis[i]).y() > hanging_hands; });
        });
        const double bears =
            share_of_any_foot([&](int leg, int i) { return 2.5 * toes[leg][i].norm() < hips[i].norm(); });
        const Path apart = tabulate<Vec3>(
            body.frames(), [&](int i) { return horizontal(body.legs.front().toe[i] - body.legs.back().toe[i]); });
        const bool steps = extent_of(apart, {0, count(apart)}) > off_the_floor;
        const auto rests_flat = [&](int leg, int i) {
            return is_flat(leg, i) && std::abs(toes[leg][i].y()) < steady_rise;
        };
        const bool stands = share_of_any_foot(rests_flat) > flat_share && hangs < 0.5;
        const bool has_own_floor =
            (stands && (steps || bears > 0.7 || !context.floor)) || (steps && travels() && bears > 1 - flat_share);
        const Signal height = tabulate<double>(
            body.frames(), [&](int i) { return least_of_legs(body, [&](int leg) { return soles[leg][i]; }); });
        const bool shows_floor = support.is_placed && context.floor;
        const double lowest = std::ranges::min(height);
        const bool dangles = shows_floor && !ever_stands && !has_own_floor && !support.gait.exists() && !travels() &&
                             !steps && (!stands || (context.is_in_set && std::abs(lowest) > near_zero / 2));
        const bool is_adrift = dangles || (!(shows_floor && treads()) && defies_gravity());
        // A set of takes shows its floor surely, and a skin shows the soles. A gait may hover all the same.
        const bool is_sure = shows_floor && context.is_in_set;
        const bool is_exact = is_sure && !body.legs.front().skin.empty() && !support.gait.exists();
        const double highest = is_exact ? near_zero / 2 : off_the_floor;
        return tabulate<std::uint8_t>(body.frames(), [&](int i) {
            // Where nothing shows the floor, height counts only against a body that is not on its feet.
            const bool counts = !has_own_floor && (support.is_placed || support.posture.is_down[i] != 0 || hangs > 0.5);
            const double own = support.gait.exists() ? lowest : height[i];
            return is_adrift || (counts && (own > highest || (is_sure && own < -off_the_floor)));
        });
    }
};

}  // namespace

Flags aloft_frames(const Body& body, const SupportEstimate& support, const TakeContext& context,
                   const std::vector<Signal>& soles) {
    // A swimmer may move so too, but not on the floor that its file shows.
    const bool is_off_floor =
        support.is_placed && context.floor && std::abs(quantile(soles.front(), 0.1)) > off_the_floor;
    if (!is_off_floor && crawls(body, support.posture)) {
        return Flags(body.frames());
    }
    const Bearing bearing{body, support, context, soles};
    Flags standing = bearing.standing();
    add_to(standing, bearing.lying());
    const Flags aloft = bearing.aloft(std::ranges::max(standing) != 0);
    return tabulate<std::uint8_t>(count(aloft), [&](int i) { return aloft[i] != 0 && standing[i] == 0; });
}

}  // namespace footplant
