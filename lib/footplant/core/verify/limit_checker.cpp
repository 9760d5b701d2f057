#include "footplant/core/verify/limit_checker.h"

namespace footplant {
namespace {

/// A cycle in place is keyed by hand and seen again and again, so nothing in it moves by over this many metres.
constexpr double furthest_cycle_move = 0.099;
/// A take in place that is shorter than this many seconds will be played as a cycle, whether or not it closes.
constexpr double longest_cycle = 4;
/// The share of a limit that the solver aims for, since its terms give a little.
constexpr double aim = 0.97;
// Well before the limits, a change of pose looks worse than a slide. These are in metres: how far a foot may stray
// from where it was under its hip, or the body from its path in a short stance, and how far it may crouch.
constexpr double usual_stray = 0.11;
constexpr double usual_crouch = 0.04;
/// In radians, how far the sole of a keyed foot may be tilted.
constexpr double keyed_tilt = 0.05;
/// In seconds. Where the root's speed is off, a foot may stray further by that error over this time, up to twice as
/// far.
constexpr double half_stance = 0.35;

/// A tilt that the user asked to be taken out is no part of the input that a result is held to.
SharedBody without_tilt(const SharedBody& body, const Floor& floor) {
    if (!floor.flattens || floor.gradient.norm() <= gentlest_slope) {
        return body;
    }
    const auto levelled = [&](const Path& path) {
        return tabulate<Vec3>(count(path),
                              [&](int i) -> Vec3 { return path[i] - Vec3(0, floor.gradient.dot(path[i]), 0); });
    };
    return std::make_shared<Body>(map_paths(*body, levelled, std::identity()));
}

/// A short take for a game that ends as it began has no drift. If its feet go out and back with it, it lunges.
bool is_action(const SegmentAnalysis& segment) {
    return segment.is_placed && segment.loop.ends_as_it_began && segment.loop.frames * segment.body->dt < longest_cycle;
}

/// How far the planted feet drift together, in the unrolled frames that `counts` marks or else in all.
double shared_drift(const SegmentAnalysis& segment, const Flags& counts = {}) {
    const FrameRange own = segment.loop.own_intervals();
    const auto slip = [&](int i) -> Vec3 {
        return (counts.empty() ? 1 : counts[own.start + i]) * horizontal(segment.ground.slip[own.start + i]);
    };
    return extent_of(integrated(own.size(), segment.body->dt, slip), {0, own.size() + 1});
}

}  // namespace

LimitChecker::LimitChecker(const Take& take, const SegmentAnalysis& segment)
    : take_(take),
      segment_(segment),
      size_(take.model.character().leg_length * take.model.character().scale / reference_leg_length) {
    const bool fits_speed = take.options.ground_speed && segment.ground.moves();
    const bool is_cycle = segment.motion == Motion::in_place && segment.loop.exists();
    limits_.root_move = segment.root_follows ? no_limit : take.options.max_root_move / (segment.levelling ? 2 : 1);
    limits_.rest_drift = has_any(segment.rests) ? shared_drift(segment, segment.leaning.rests) / size_ : 0;
    limits_.leg_move += fits_speed ? no_limit : 0;
    const bool moves_root = segment.root_follows || !segment.removal.empty();
    limits_.lost_reach += moves_root ? no_limit : is_action(segment) ? 0 : shared_drift(segment) / size_;
    limits_.kept_step *= fits_speed ? 0 : 1;
    limits_.steps_go_with_root = moves_root || !is_action(segment);
    limits_.added_seam += segment.loop.is_open ? 0 : no_limit;
    limits_.cycle_move =
        is_cycle && !fits_speed && !segment.floor.flattens && !segment.root_follows ? furthest_cycle_move : no_limit;
    if (segment.body->is_robot()) {
        // A foot that lands on its floor must stop, and both ends of a take must be on that. Its joints have limits
        // instead.
        limits_.jerk_ratio = limits_.added_seam = limits_.cycle_move = no_limit;
    }
}

Bounds LimitChecker::bounds() const {
    const Body& body = *segment_.body;
    const int stride = sparse_stride(body.dt);
    const Signal speeds = tabulate<double>(body.intervals() / stride,
                                           [&](int i) { return ground_speed(body.pelvis, i * stride, body.dt); });
    const double stride_change = half_stance * std::abs(segment_.ground.share) * quantile(speeds, 0.75) / size_;
    const bool is_open_cycle =
        segment_.motion == Motion::in_place && !segment_.loop.exists() && body.frames() * body.dt < longest_cycle;
    // A foot that is a step from the body rises or sinks by this much as a tilt is taken out.
    const double tilt = segment_.floor.flattens ? segment_.floor.gradient.norm() * reference_leg_length / 2 : 0;
    // A take for a game may move a big boot, which a few degrees would bury. The pitch of a captured foot may be wrong.
    const bool is_for_game =
        segment_.damage.is_keyed || segment_.loop.exists() || segment_.is_pinned.first || segment_.is_pinned.last;
    return {.limb_move =
                size_ * std::min(usual_stray + tilt + std::min(stride_change, usual_stray), aim * limits_.leg_move),
            .cycle_move = size_ * aim * limits_.cycle_move,
            .crouch = size_ * (aim * usual_crouch + tilt),
            .root_move = size_ * aim * limits_.root_move,
            .root_sway = size_ * usual_stray,
            .tilt = is_for_game && !body.is_robot() ? keyed_tilt : no_limit,
            .jerk_ratio = aim * limits_.jerk_ratio,
            .unseen_jerk = size_ * limits_.unseen_jerk,
            .kept_reach = limits_.kept_reach,
            .lost_reach = size_ * limits_.lost_reach,
            .keeps_seam = (segment_.loop.is_open || is_open_cycle) && !body.is_robot()};
}

std::vector<Violation> LimitChecker::violations(const std::vector<TrackEdit>& edits) const {
    std::vector<Violation> violations = violations_of(take_.model, segment_.body, edits, limits_);
    if (segment_.body->is_robot()) {
        std::ranges::copy(find_fast_joints(take_.model, take_.clip, with_edits(take_.clip, edits), segment_.part.frames,
                                           segment_.body->dt, limits_),
                          std::back_inserter(violations));
    }
    // A long foot with no toe joint is held at its ball, and seen at its end.
    Character to_ends = take_.model.character();
    if (violations.empty() &&
        std::ranges::any_of(to_ends.legs, [](const Leg& leg) { return leg.foot_end.has_value(); })) {
        std::ranges::for_each(to_ends.legs, [](Leg& leg) { leg.virtual_toe = leg.foot_end.value_or(leg.virtual_toe); });
        Limits limits = limits_;
        limits.cycle_move = limits.added_seam = no_limit;
        const BodyModel model(take_.model, to_ends);
        return violations_of(
            model, std::make_shared<const Body>(model.body_of(take_.clip, segment_.body->dt, segment_.part.frames, {})),
            edits, limits);
    }
    return violations;
}

std::vector<Violation> LimitChecker::violations_of(const BodyModel& model, const SharedBody& input,
                                                   const std::vector<TrackEdit>& edits, const Limits& limits) const {
    const bool leans = has_any(segment_.rests) && input->arms.size() == model.character().arms.size();
    Body body = model.body_of(take_.clip, input->dt, segment_.part.frames, edits);
    body.arms = leans ? arms_of(take_, take_.clip, segment_.part.frames, edits) : std::vector<ArmPath>();
    const auto posed = std::make_shared<const Body>(std::move(body));
    const SharedBody before = own_frames(input, segment_, false);
    const SharedBody after = own_frames(posed, segment_, true);
    GroundSupport ground{.on_feet = segment_.own_on_feet()};
    for (const LegFloor& under : segment_.floor.legs) {
        if (!under.skin.empty()) {
            ground.floors.push_back(slice(under.skin, segment_.loop.own()));
        }
    }
    ground.lift = tabulate<double>(count(ground.on_feet), [&](int i) {
        return take_.options.strength * segment_.floor.lift[segment_.loop.margin + i];
    });
    std::vector<Violation> violations =
        find_violations(*without_tilt(before, segment_.floor), *after, ground, limits, size_, model.spread());
    if (leans) {
        std::ranges::copy(find_slipped_rests(*before, *after, segment_.rests, limits, size_),
                          std::back_inserter(violations));
    }
    std::ranges::copy(find_lost_reach(input->pelvis, posed->pelvis, limits, size_), std::back_inserter(violations));
    return violations;
}

}  // namespace footplant
