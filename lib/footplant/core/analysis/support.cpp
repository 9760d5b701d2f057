#include "footplant/core/analysis/support.h"

#include <ranges>

#include "footplant/core/analysis/aloft.h"
#include "footplant/core/analysis/gait_rate.h"
#include "footplant/core/analysis/rests.h"
#include "footplant/core/analysis/sole_tracking.h"
#include "footplant/core/analysis/standing.h"
#include "footplant/core/analysis/threshold.h"
#include "footplant/core/analysis/tracking.h"
#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double skid_speed = 2.5;  ///< m/s over a whole stance. No limit would let such a foot be held.

/// Hips that stay at the origin, or anywhere if the joints are only points, are no part of the motion. A file that
/// shows its floor was made to stand on it, and so was a cycle or a set of takes. Hands that rest may hold the body up.
Height height_of(const Body& body, const Loop& loop, const Gaps& gaps, const TakeContext& context, FloorMode floor,
                 bool is_rigged) {
    const FrameRange all{0, body.frames()};
    const bool is_centred =
        extent_of(body.pelvis, all) < near_floor && (!is_rigged || body.pelvis[0].norm() < near_floor);
    const bool is_level = floor == FloorMode::fixed || floor == FloorMode::flat;
    const bool is_staged = (context.floor || context.is_in_set) && !is_level;
    const auto is_braced = [&](int arm) {
        return 2 * count_set(braced_hand(body, arm, {}, {gaps.arms}), all) > all.end;
    };
    const bool is_meant =
        is_staged || (!is_level && ((loop.exists() && is_rigged) ||
                                    std::ranges::any_of(std::views::iota(0, count(body.arms)), is_braced)));
    return is_centred && !is_staged ? Height::unknown : is_meant ? Height::meant : Height::doubtful;
}

/// The posture, and how far the whole body is out of place.
Support place_body(const Body& body, const Loop& loop, const Gaps& gaps, const TakeContext& context, FloorMode floor,
                   const BodyModel& model) {
    Support support{.posture = find_posture(body)};
    if (!body.is_robot()) {
        const Height height = height_of(body, loop, gaps, context, floor, model.skeleton().has_rest_pose);
        support.wander = find_wander(body, loop, support.posture, height);
        support.is_placed = height == Height::meant;
        return support;
    }
    support.standing = find_standing(body, floor, model.character().scale);
    support.wander = find_wander(body, loop, support.posture, Height::meant);
    const Signal floats = smoothed(support.standing.floor, 0, glitch_time / body.dt);
    if (!floats.empty()) {
        support.wander.offset.resize(floats.size(), Vec3::Zero());
        support.wander.floats = true;
    }
    for (int i = 0; i < count(floats); ++i) {
        support.wander.offset[i].y() = floats[i];
    }
    return support;
}

Contacts decode(const SharedBody& body, const SupportEstimate& support, const Loop& loop, const TakeOptions& options,
                const Spread& spread) {
    if (options.detector == Detector::threshold) {
        return count_set(support.aloft, loop.own()) == loop.frames
                   ? Contacts(body->legs.size())
                   : threshold_contacts(*transformed(body, support.ground.transforms(body->dt, loop.margin)),
                                        options.threshold);
    }
    if (!support.standing.floor.empty()) {
        return track_soles(*body, support);
    }
    Contacts contacts = track_contacts(*body, support, spread);
    if (const double slowness = options.fps ? 1 : implausible_slowness(*body, contacts); slowness > 1) {
        Body quickened = *body;
        quickened.dt /= slowness;
        SupportEstimate again{support, contact_features(quickened, support.posture, {}, spread)};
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

SupportEstimate estimate_support(const SharedBody& body, const Loop& loop, const Gaps& gaps, const TakeContext& context,
                                 const Labels& labels, const TakeOptions& options, const BodyModel& model) {
    const bool is_rigged = model.skeleton().has_rest_pose;
    SupportEstimate support{place_body(*body, loop, gaps, context, options.floor, model)};
    const Path& offset = support.wander.offset;
    const SharedBody steady = transformed(
        body, tabulate<GroundTransform>(count(offset), [&](int i) { return GroundTransform{.shift = -offset[i]}; }));
    const std::vector<Signal> soles = sole_heights(*steady, context);
    const bool shows_floor = support.is_placed && context.floor;
    if (support.is_placed && 2 * count_set(support.posture.is_down, loop.own()) < loop.frames &&
        std::ranges::max(gaps.legs) == 0) {
        const auto over_floor = [&](int leg) { return out_of_floor(soles[leg], shows_floor ? 0 : -INFINITY); };
        support.gait = find_gait(*steady, loop, tabulate<Signal>(count(soles), over_floor));
    }
    const Signal toe_floors = tabulate<double>(shows_floor && context.is_in_set ? count(soles) : 0,
                                               [&](int leg) { return *context.floor + context.flat_toes[leg]; });
    const ContactFeatures& features = support.features =
        contact_features(*steady, support.posture, toe_floors, model.spread());
    // Settings that speak of the ground say that there is one.
    const bool has_ground =
        options.floor == FloorMode::fixed || options.motion != MotionMode::automatic || body->is_robot();
    support.aloft = has_ground ? Flags(body->frames()) : aloft_frames(*steady, support, context, soles);
    if (std::ranges::max(support.aloft) != 0) {
        support.gait = {};
    }
    rest_by_gait(support.features, support.gait);
    for (const FrameRange gap : runs_of(gaps.legs)) {
        fill(support.aloft, {gap.start - 1, gap.end}, true);
        const auto forget = [&](Signal& resting) {
            const FrameRange part = overlap(gap, {0, count(resting)});
            std::fill_n(resting.begin() + std::min(part.start, part.end), std::max(part.size(), 0), 0);
        };
        std::ranges::for_each(support.features.feet, forget, &FootFeatures::resting);
        std::ranges::for_each(support.features.parts, forget, &PartFeatures::resting);
    }
    const bool is_in_place =
        support.gait.exists() && options.motion == MotionMode::automatic && horizontal(loop.travel).norm() < near_floor;
    support.ground =
        estimate_ground(*steady, features, loop.own_intervals(), is_in_place ? MotionMode::in_place : options.motion);
    support.contacts =
        labels.feet ? *labels.feet : rolled_up(decode(steady, support, loop, options, model.spread()), loop);
    const Contacts contacts = unrolled(support.contacts, loop);
    // Once round, so that a last frame which repeats the first has its labels too.
    support.contacts = labels.feet ? *labels.feet : rolled_up(contacts, loop);
    const Stillness stillness = stillness_of(contacts, body->frames());
    const HandContext hands{gaps.arms, any_planted(contacts, body->frames()), support.is_placed && context.is_in_set};
    // A robot's shapes show when nothing but its feet is near the floor.
    const Flags& restless = body->is_robot() ? support.standing.is_on_feet : support.aloft;
    support.rests =
        labels.parts
            ? *labels.parts
            : rolled_up(find_rests(*steady, support.posture, support.ground, features.held, restless, hands), loop);
    for (const Plants& rests : support.rests) {
        support.resting.push_back(still_intervals(unrolled(rests, loop), body->frames()));
    }
    const auto speed =
        options.ground_speed ? std::optional(*options.ground_speed * model.character().scale) : std::nullopt;
    support.ground = fit_ground(std::move(support.ground), *steady, features, stillness, support.resting,
                                loop.own_intervals(), speed);
    support.transforms = support.ground.transforms(body->dt, loop.margin);
    support.still = transformed(steady, support.transforms);
    // Over a moving ground it would be the speed of that which is wrong.
    support.holds = support.ground.moves() || body->is_robot() ? contacts : without_skids(*steady, contacts);
    const Contacts standing = without_lying(contacts, support.posture);
    support.damage =
        assess_damage(*support.still, has_any(standing) ? stillness_of(standing, body->frames()) : stillness,
                      support.ground.slip, features.held);
    support.damage.coarseness *= support.is_placed ? 0 : 1;
    support.terrain = find_terrain(*support.still, features, without_lying(support.holds, support.posture),
                                   support.ground, support.damage, is_rigged);
    return support;
}

}  // namespace footplant
