#include "footplant/core/analysis/support.h"

#include "footplant/core/analysis/gait_rate.h"
#include "footplant/core/analysis/threshold.h"
#include "footplant/core/analysis/tracking.h"

namespace footplant {
namespace {

constexpr double steady_rise = 0.09;    ///< m/s under which a foot keeps its height.
constexpr double flat_share = 0.85;     ///< Of the time, in which some foot of a body that stands lies flat.
constexpr double flat_pitch = 0.36;     ///< Radians by which the heel of a flat foot may be raised.
constexpr double hanging_hands = 0.75;  ///< m over the pelvis.
constexpr double skid_speed = 2.5;      ///< m/s over a whole stance. No limit would let such a foot be held.

/// Hips that stay at the origin, or anywhere if the joints are only points, are no part of the motion. A file that
/// shows its floor was made to stand on it, and so was a cycle or a set of takes. Hands that rest may hold the body up.
Height height_of(const Body& body, const Loop& loop, const Flags& hands, const TakeContext& context, FloorMode floor,
                 bool is_rigged) {
    const FrameRange all{0, body.frames()};
    const bool is_centred =
        extent_of(body.pelvis, all) < near_floor && (!is_rigged || body.pelvis[0].norm() < near_floor);
    const bool is_level = floor == FloorMode::fixed || floor == FloorMode::flat;
    const bool is_staged = (context.floor || context.is_in_set) && !is_level;
    const bool is_meant =
        is_staged || (!is_level && ((loop.exists() && is_rigged) || 2 * count_set(hands, all) > all.end));
    return is_centred && !is_staged ? Height::unknown : is_meant ? Height::meant : Height::doubtful;
}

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

    /// Per frame, whether it flies, swims or hangs, were no foot on the file's floor.
    [[nodiscard]] Flags aloft(bool is_ever_on_floor) const {
        const double hangs = mean([&](int i) {
            return std::ranges::any_of(
                body.hands, [&](const Path& hand) { return (hand[i] - body.pelvis[i]).y() > hanging_hands; });
        });
        const double bears =
            share_of_any_foot([&](int leg, int i) { return 2.5 * toes[leg][i].norm() < hips[i].norm(); });
        const Path apart = tabulate<Vec3>(
            body.frames(), [&](int i) { return horizontal(body.legs.front().toe[i] - body.legs.back().toe[i]); });
        const bool steps = extent_of(apart, {0, count(apart)}) > off_the_floor;
        const bool stands = share_of_any_foot([&](int leg, int i) {
                                return is_flat(leg, i) && std::abs(toes[leg][i].y()) < steady_rise;
                            }) > flat_share &&
                            hangs < 0.5;
        const bool has_own_floor =
            (stands && (steps || bears > 0.7 || !context.floor)) || (steps && travels() && bears > 1 - flat_share);
        const Signal height = tabulate<double>(
            body.frames(), [&](int i) { return least_of_legs(body, [&](int leg) { return soles[leg][i]; }); });
        const bool shows_floor = support.is_placed && context.floor;
        const double lowest = std::ranges::min(height);
        const bool dangles = shows_floor && !is_ever_on_floor && !has_own_floor && !support.gait.exists() &&
                             !travels() && !steps &&
                             (!stands || (context.is_in_set && std::abs(lowest) > near_zero / 2));
        const bool is_exact = shows_floor && context.is_in_set && !body.legs.front().skin.empty();
        const bool is_adrift = dangles || (!(shows_floor && treads()) && defies_gravity());
        return tabulate<std::uint8_t>(body.frames(), [&](int i) {
            // Where nothing shows the floor, height counts only against a body that is not on its feet.
            const bool counts = !has_own_floor && (support.is_placed || support.off_feet.body[i] != 0 || hangs > 0.5);
            const double own = support.gait.exists() ? lowest : height[i];
            return is_adrift ||
                   (counts && (own > (is_exact && !support.gait.exists() ? near_zero / 2 : off_the_floor) ||
                               (shows_floor && context.is_in_set && own < -off_the_floor)));
        });
    }
};

/// A body that stays up without falling stands on something, unless its legs or its file say otherwise.
Flags aloft_frames(const Bearing& bearing) {
    const Flags on_floor = bearing.standing();
    const Flags aloft = bearing.aloft(std::ranges::max(on_floor) != 0);
    return tabulate<std::uint8_t>(count(aloft), [&](int i) { return aloft[i] != 0 && on_floor[i] == 0; });
}

Contacts decode(const SharedBody& body, const SupportEstimate& support, const Loop& loop, const TakeOptions& options,
                const Spread& spread) {
    if (options.detector == Detector::threshold) {
        return count_set(support.aloft, loop.own()) == loop.frames
                   ? Contacts(body->legs.size())
                   : threshold_contacts(*transformed(body, support.ground.transforms(body->dt, loop.margin)),
                                        options.threshold);
    }
    Contacts contacts = track_contacts(*body, support, spread);
    if (const double slowness = options.fps ? 1 : implausible_slowness(*body, contacts); slowness > 1) {
        Body quickened = *body;
        quickened.dt /= slowness;
        SupportEstimate again{support, contact_features(quickened, {}, spread)};
        again.ground = estimate_ground(quickened, again.features, loop.own_intervals(), options.motion);
        return track_contacts(quickened, again, spread);
    }
    return contacts;
}

Contacts without_skids(const Body& body, Contacts contacts) {
    for (int leg = 0; leg < count(contacts); ++leg) {
        const Path& toe = body.legs[leg].toe;
        Flags skids(body.frames());
        for (const auto [start, end] : runs_of(planted_frames(contacts[leg], body.frames()))) {
            fill(skids, {start, end},
                 horizontal(toe[end - 1] - toe[start]).norm() > skid_speed * (end - 1 - start) * body.dt);
        }
        for (Plants* plants : {&contacts[leg].toe, &contacts[leg].heel}) {
            std::erase_if(*plants, [&](const Plant& plant) { return skids[plant.start] != 0; });
        }
    }
    return contacts;
}

}  // namespace

SupportEstimate estimate_support(const SharedBody& body, const Loop& loop, const Flags& unknown,
                                 const TakeContext& context, const std::optional<Contacts>& labels,
                                 const TakeOptions& options, const BodyModel& model) {
    const bool is_rigged = model.skeleton().has_rest_pose;
    const Flags hands = resting_hands(*body);
    const Height height = height_of(*body, loop, hands, context, options.floor, is_rigged);
    SupportEstimate support{{find_wander(*body, loop, height), height == Height::meant}};
    const Path& offset = support.wander.offset;
    const SharedBody steady = transformed(
        body, tabulate<GroundTransform>(count(offset), [&](int i) { return GroundTransform{.shift = -offset[i]}; }));
    // A seat or a hand can be seen to rest only in a body that stays in its place in the world.
    const bool stays = !support.wander.floats && options.floor != FloorMode::fixed;
    support.off_feet = find_off_feet(*steady, stays);
    support.off_feet.hands = stays ? hands : Flags(hands.size());
    const std::vector<Signal> soles = sole_heights(*steady, context);
    const bool shows_floor = support.is_placed && context.floor;
    if (support.is_placed && 2 * count_set(support.off_feet.body, loop.own()) < loop.frames &&
        std::ranges::max(unknown) == 0) {
        const auto over_floor = [&](int leg) { return out_of_floor(soles[leg], shows_floor ? 0 : -INFINITY); };
        support.gait = find_gait(*steady, loop, tabulate<Signal>(count(soles), over_floor));
    }
    const Signal toe_floors = tabulate<double>(shows_floor && context.is_in_set ? count(soles) : 0,
                                               [&](int leg) { return *context.floor + context.flat_toes[leg]; });
    const ContactFeatures& features = support.features = contact_features(*steady, toe_floors, model.spread());
    // Settings that speak of the ground say that there is one.
    const bool has_ground = options.floor == FloorMode::fixed || options.motion != MotionMode::automatic;
    support.aloft = has_ground ? Flags(body->frames()) : aloft_frames({*steady, support, context, soles});
    if (std::ranges::max(support.aloft) != 0) {
        support.gait = {};
    }
    rest_by_gait(support.features, support.gait);
    for (const FrameRange gap : runs_of(unknown)) {
        fill(support.aloft, {gap.start - 1, gap.end}, true);
        for (FootFeatures& foot : support.features.feet) {
            std::fill(foot.resting.begin() + gap.start, foot.resting.begin() + std::min(gap.end, body->intervals()), 0);
        }
    }
    const bool is_in_place =
        support.gait.exists() && options.motion == MotionMode::automatic && horizontal(loop.travel).norm() < near_floor;
    support.ground =
        estimate_ground(*steady, features, loop.own_intervals(), is_in_place ? MotionMode::in_place : options.motion);
    support.contacts = labels ? *labels : rolled_up(decode(steady, support, loop, options, model.spread()), loop);
    const Contacts contacts = unrolled(support.contacts, loop);
    // Once round, so that a last frame which repeats the first has its labels too.
    support.contacts = labels ? *labels : rolled_up(contacts, loop);
    const Stillness stillness = stillness_of(contacts, body->frames());
    const auto speed =
        options.ground_speed ? std::optional(*options.ground_speed * model.character().scale) : std::nullopt;
    support.ground = fit_ground(std::move(support.ground), *steady, features, stillness, loop.own_intervals(), speed);
    support.transforms = support.ground.transforms(body->dt, loop.margin);
    support.still = transformed(steady, support.transforms);
    // Over a moving ground it would be the speed of that which is wrong.
    support.holds = support.ground.moves() ? contacts : without_skids(*steady, contacts);
    support.damage = assess_damage(*support.still, stillness, support.ground.slip, features.held);
    support.damage.coarseness *= support.is_placed ? 0 : 1;
    support.terrain = find_terrain(*support.still, features, support.holds, support.ground, support.damage, is_rigged);
    return support;
}

}  // namespace footplant
