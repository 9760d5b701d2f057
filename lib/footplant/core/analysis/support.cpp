#include "footplant/core/analysis/support.h"

#include "footplant/core/analysis/aloft.h"
#include "footplant/core/analysis/gait_rate.h"
#include "footplant/core/analysis/threshold.h"
#include "footplant/core/analysis/tracking.h"

namespace footplant {
namespace {

constexpr double skid_speed = 2.5;  ///< m/s over a whole stance. No limit would let such a foot be held.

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
    support.aloft = has_ground ? Flags(body->frames()) : aloft_frames(*steady, support, context, soles);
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
