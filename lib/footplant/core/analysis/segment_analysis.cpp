#include "footplant/core/analysis/segment_analysis.h"

#include "footplant/core/analysis/air.h"
#include "footplant/core/analysis/steps.h"
#include "footplant/core/analysis/threshold.h"
#include "footplant/core/analysis/tracking.h"

namespace footplant {
namespace {

/// Hips that range further than this travel. So do those of a loop that end this far from where they began.
constexpr double stationary_range = 0.6;
constexpr double stationary_cycle = 0.15;
/// Feet that spend half their time within this of their lowest are not falling.
constexpr double level_feet = 0.15;

SharedBody part_of(const SharedBody& take, FrameRange frames) {
    return frames.size() == take->frames() ? take : std::make_shared<Body>(slice(*take, frames));
}

SharedBody unrolled(const SharedBody& body, const Loop& loop) {
    return loop.exists() ? std::make_shared<Body>(unrolled(*body, loop)) : body;
}

SharedBody transformed(const SharedBody& body, const std::vector<GroundTransform>& transforms) {
    return transforms.empty() ? body : std::make_shared<Body>(transformed(*body, transforms));
}

Contacts labels_within(const std::vector<FootLabels>& labels, FrameRange frames) {
    const auto within = [&](const std::vector<FrameRange>& ranges) {
        return plants_within(tabulate<Plant>(count(ranges), [&](int i) { return Plant{ranges[i]}; }), frames);
    };
    return tabulate<FootContacts>(count(labels), [&](int i) {
        return FootContacts{within(labels[i].toe), within(labels[i].heel)};
    });
}

/// Labels the body against a first estimate of its ground.
Contacts detect(const SharedBody& body, const ContactFeatures& features, const OffFeet& off_feet, const Flags& airborne,
                const Ground& ground, const Loop& loop, const TakeOptions& options) {
    const SharedBody still = transformed(body, ground.transforms(body->dt, loop.margin));
    Contacts found = options.detector == Detector::threshold
                         ? threshold_contacts(*still, options.threshold)
                         : track_contacts(*still, ground.moves() ? contact_features(*still) : features, off_feet,
                                          loop.exists(), !options.fps);
    const auto is_in_air = [&](const Plant& plant) { return 2 * count_set(airborne, plant) > plant.size(); };
    for (FootContacts& foot : found) {
        std::erase_if(foot.toe, is_in_air);
        std::erase_if(foot.heel, is_in_air);
    }
    // Once round, so that a last frame which repeats the first has its labels too.
    return rolled_up(unrolled(rolled_up(found, loop), loop), loop);
}

Motion kind_of_motion(const Body& body, const SegmentAnalysis& segment, const Flags& airborne, const OffFeet& off_feet,
                      MotionMode mode) {
    if (segment.ground.moves()) {
        return Motion::in_place;
    }
    const Loop& loop = segment.loop;
    const Path hips = tabulate<Vec3>(loop.frames, [&](int i) { return horizontal(body.pelvis[loop.margin + i]); });
    const bool travels = mode == MotionMode::travelling || extent_of(hips, {0, count(hips)}) > stationary_range ||
                         loop.travel.norm() > stationary_cycle;
    if (has_any(segment.contacts)) {
        return travels ? Motion::travelling : Motion::stationary;
    }
    // Upright, level and near the floor, it travels on the ground though no foot holds.
    const int aloft = count_set(airborne, loop.own()) + count_set(off_feet.body, loop.own());
    const Signal lowest = slice(lowest_toe(body), loop.own());
    const bool is_level = quantile(lowest, 0.5) - quantile(lowest, 0.1) < level_feet;
    return travels && is_level && 2 * aloft < loop.frames ? Motion::travelling : Motion::airborne;
}

Ends<bool> pinned_ends(const SegmentAnalysis& segment, const TakeContext& context, int take_frames,
                       const TakeOptions& options) {
    // A floor at a given height moves every frame alike, and the ends must go with the rest.
    if (options.ends != EndsMode::automatic || options.floor == FloorMode::fixed) {
        return {options.ends == EndsMode::pinned, options.ends == EndsMode::pinned};
    }
    const bool is_idle = segment.motion == Motion::stationary && segment.loop.ends_as_it_began;
    // A range that loops is played by itself, and one whose root follows cannot come back to where the rest is.
    const bool joins_rest = !segment.loop.exists() && options.root != RootMode::follow;
    return {is_idle || (segment.frames.start == 0 && context.is_shared.first) || (joins_rest && segment.runs_on.first),
            is_idle || (segment.frames.end == take_frames && context.is_shared.last) ||
                (joins_rest && segment.runs_on.last)};
}

/// `body` is in the file's own world, where a hand rests on what is still, even beside a treadmill.
PinnedFrames pinned_frames(const Body& body, const OffFeet& off_feet, const SegmentAnalysis& segment,
                           const Joint& pelvis, const Contacts& labels) {
    PinnedFrames pinned{find_resting_hands(body), off_feet.legs};
    const bool fixed = std::ranges::count(pelvis.can_translate, false) > 0;
    for (int leg = 0; leg < count(labels); ++leg) {
        for (const Plant& plant : labels[leg].toe) {
            fill(pinned.legs[leg], plant, false);
        }
    }
    for (int frame = 0; frame < body.frames(); ++frame) {
        const int source = segment.loop.source(frame);
        const int last = segment.loop.frames - 1;
        // Where the motion runs on, a second frame keeps its velocity too.
        const bool is_end = (segment.is_pinned.first && source <= (segment.runs_on.first ? 1 : 0)) ||
                            (segment.is_pinned.last && (source >= last - (segment.runs_on.last ? 1 : 0) ||
                                                        source == segment.loop.source(segment.loop.margin + last)));
        pinned.pelvis[frame] = pinned.pelvis[frame] != 0 || off_feet.body[frame] != 0 || fixed || is_end ? 1 : 0;
        for (Flags& leg : pinned.legs) {
            leg[frame] = leg[frame] != 0 || is_end ? 1 : 0;
        }
    }
    return pinned;
}

}  // namespace

SegmentAnalysis analyse_segment(const BodyModel& model, const SharedBody& take, const Segment& part,
                                const TakeContext& context, const TakeOptions& options,
                                const std::optional<std::vector<FootLabels>>& labels) {
    const double scale = model.character().scale;
    const SharedBody own = part_of(take, part.frames);
    const Loop loop = find_loop(*own, options.loop);
    const SharedBody body = unrolled(own, loop);
    const OffFeet off_feet = find_off_feet(*body);
    // Settings that speak of the ground say that there is one.
    const bool has_ground = options.floor == FloorMode::fixed || options.motion != MotionMode::automatic;
    const Flags airborne = has_ground ? Flags(body->frames()) : find_airborne(*body, context);
    const ContactFeatures features = contact_features(*body);
    const Ground estimate = find_ground(*body, features, options.motion);
    SegmentAnalysis segment{part, loop,
                            labels ? labels_within(*labels, part.frames)
                                   : detect(body, features, off_feet, airborne, estimate, loop, options)};

    const Contacts contacts = unrolled(segment.contacts, loop);
    const Stillness stillness = stillness_of(contacts, body->frames());
    if (estimate.moves() && has_any(contacts)) {
        segment.ground = fit_ground(estimate, *body, stillness, loop.own_intervals(), loop.exists());
    }
    if (segment.ground.moves() && options.ground_speed) {
        const Vec3 direction = segment.ground.mean_direction(loop.own_intervals());
        segment.ground.velocity.assign(body->intervals(), *options.ground_speed * scale * direction);
    }
    segment.transforms = segment.ground.transforms(body->dt, loop.margin);
    segment.motion = kind_of_motion(*body, segment, airborne, off_feet, options.motion);
    segment.is_pinned = pinned_ends(segment, context, take->frames(), options);
    segment.root_follows = options.root == RootMode::follow && options.ends != EndsMode::pinned &&
                           !(segment.is_pinned.first && segment.is_pinned.last && segment.motion == Motion::stationary);
    segment.pinned = pinned_frames(*body, off_feet, segment, model.skeleton()[model.character().pelvis],
                                   labels ? contacts : Contacts());
    segment.pinned.keeps_path = options.root == RootMode::keep;

    const SharedBody still = transformed(body, segment.transforms);
    segment.has_plausible_rate = options.fps || implausible_slowness(*still, contacts) == 1;
    segment.slip = slip_of_plants(*still, stillness);
    segment.steps = find_steps(*still, contacts, segment.slip.velocity);
    segment.floor = fit_floor(*still, contacts, segment.pinned.pelvis, options.floor, options.floor_height * scale);
    return segment;
}

SharedBody own_frames(const SharedBody& take, const SegmentAnalysis& segment, bool is_in_root) {
    const SharedBody part = part_of(take, segment.frames);
    return is_in_root || !segment.ground.moves() ? part
                                                 : transformed(part, slice(segment.transforms, segment.loop.own()));
}

SharedBody over_still_ground(const SharedBody& take, const SegmentAnalysis& segment) {
    return transformed(unrolled(part_of(take, segment.frames), segment.loop), segment.transforms);
}

}  // namespace footplant
