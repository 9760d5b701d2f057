#include "footplant/pipeline/study.h"

#include "footplant/contact/posture.h"
#include "footplant/contact/slip.h"
#include "footplant/contact/steps.h"
#include "footplant/contact/threshold.h"
#include "footplant/contact/tracking.h"

namespace footplant {
namespace {

/// Hips that range further than this travel. So do those of a loop that end this far from where they began.
constexpr double stationary_range = 0.6;
constexpr double stationary_cycle = 0.15;

Contacts detect(const Body& body, const Loop& loop, const TakeOptions& options) {
    const Contacts found = options.detector == Detector::tracking ? track_contacts(body, loop.exists())
                                                                  : threshold_contacts(body, options.threshold);
    return unrolled(rolled_up(found, loop), loop);
}

/// Labels the body against a first estimate of its ground, and then fits the ground to the labels.
void find_ground_and_contacts(Study& study, const TakeOptions& options, const std::optional<Contacts>& labels) {
    const Body& body = study.body;
    Contacts& contacts = study.footing.contacts;
    const Ground estimate = find_ground(body, options.motion);
    if (labels) {
        contacts = unrolled(*labels, study.loop);
    } else if (estimate.moves()) {
        contacts = detect(carried(body, estimate.carries(body.dt, study.loop.margin)), study.loop, options);
    } else {
        contacts = detect(body, study.loop, options);
    }
    study.contacts = labels ? *labels : rolled_up(contacts, study.loop);
    study.footing.stillness = stillness_of(contacts, body.frames());
    if (estimate.moves() && has_any(contacts)) {
        study.ground = fit_ground(estimate, body, study.footing.stillness, study.own_edges(), study.loop.exists());
    }
}

void note_seams(Study& study) {
    const Loop& loop = study.loop;
    for (int edge = 0; edge + 1 < loop.unrolled_frames() && loop.period < loop.frames; ++edge) {
        if (loop.source(edge + 1) == 0) {
            study.footing.seams.push_back(edge);
        }
    }
    for (const LegPath& leg : study.body.legs) {
        study.footing.seam_gaps.emplace_back(leg.toe.back() - leg.toe.front() - loop.travel);
    }
}

Motion kind_of_motion(const Study& study, MotionMode mode) {
    if (!has_any(study.footing.contacts)) {
        return Motion::airborne;
    }
    if (study.ground.moves()) {
        return Motion::in_place;
    }
    const Path hips =
        tabulate<Vec3>(study.loop.frames, [&](int i) { return level(study.body.pelvis[study.loop.margin + i]); });
    const bool travels = mode == MotionMode::travelling || extent_of(hips, {0, count(hips)}) > stationary_range ||
                         study.loop.travel.norm() > stationary_cycle;
    return travels ? Motion::travelling : Motion::stationary;
}

Restraints restraints_of(const Study& study, const Joint& pelvis, const TakeOptions& options, bool labelled) {
    const Body& body = study.body;
    const OffFeet off_feet = find_off_feet(body);
    Restraints restraints{find_resting_hands(body), off_feet.legs, options.root == RootMode::keep};
    const bool fixed =
        std::find(pelvis.can_translate.begin(), pelvis.can_translate.end(), false) != pelvis.can_translate.end();
    for (int leg = 0; labelled && leg < count(body.legs); ++leg) {
        for (const Plant& plant : study.footing.contacts[leg].toe) {
            fill(restraints.legs[leg], plant, false);
        }
    }
    for (int frame = 0; frame < body.frames(); ++frame) {
        const int source = study.loop.source(frame);
        const bool pinned = study.ends_pinned && (source == 0 || source == study.loop.frames - 1);
        restraints.pelvis[frame] =
            restraints.pelvis[frame] != 0 || off_feet.body[frame] != 0 || fixed || pinned ? 1 : 0;
        for (Flags& leg : restraints.legs) {
            leg[frame] = leg[frame] != 0 || pinned ? 1 : 0;
        }
    }
    return restraints;
}

}  // namespace

Study study(const Figure& figure, const Body& take, FrameRange frames, const TakeOptions& options,
            const std::optional<Contacts>& labels) {
    const double scale = figure.character().scale;
    Study study{.frames = frames, .body = slice(take, frames)};
    study.loop = find_loop(study.body, options.loop);
    if (study.loop.exists()) {
        note_seams(study);
        study.body = unrolled(study.body, study.loop);
    }
    find_ground_and_contacts(study, options, labels);
    study.motion = kind_of_motion(study, options.motion);
    // A floor at a given height moves every frame alike, and the ends must go with the rest.
    const bool joins_others =
        study.motion == Motion::stationary && study.loop.ends_as_it_began && options.floor != FloorMode::fixed;
    study.ends_pinned = options.ends == EndsMode::pinned || (options.ends == EndsMode::automatic && joins_others);
    Footing& footing = study.footing;
    // A hand rests on what is still in the file's own world, even beside a treadmill.
    footing.restraints =
        restraints_of(study, figure.skeleton()[figure.character().pelvis], options, labels.has_value());
    study.body.hands.clear();
    if (study.ground.moves()) {
        if (options.ground_speed) {
            const Vec3 direction = study.ground.mean_direction(study.own_edges());
            study.ground.velocity.assign(study.body.edges(), *options.ground_speed * scale * direction);
        }
        study.carries = study.ground.carries(study.body.dt, study.loop.margin);
        study.body = carried(study.body, study.carries);
    }
    Slip slip = slip_of_plants(study.body, footing.stillness);
    footing.slip = std::move(slip.velocity);
    footing.slip_share = slip.share;
    footing.damage = damage_of(footing.slip, study.body.dt);
    footing.steps = find_steps(study.body, footing.contacts, footing.slip);
    footing.floor =
        fit_floor(study.body, footing.contacts, footing.restraints.pelvis, options.floor, options.floor_height * scale);
    return study;
}

}  // namespace footplant
