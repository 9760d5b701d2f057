#include "footplant/core/analysis/segment_analysis.h"

#include "footplant/core/analysis/gait_rate.h"
#include "footplant/core/analysis/standing.h"
#include "footplant/core/analysis/steps.h"

namespace footplant {
namespace {

Labels labels_within(const GivenLabels& given, FrameRange frames) {
    const auto within = [&](const std::vector<FrameRange>& ranges) {
        return plants_within(tabulate<Plant>(count(ranges), [&](int i) { return Plant{ranges[i]}; }), frames);
    };
    Labels labels;
    if (const auto& feet = given.feet) {
        labels.feet = tabulate<FootContacts>(count(*feet), [&](int i) {
            return FootContacts{within((*feet)[i].toe), within((*feet)[i].heel)};
        });
    }
    if (const auto& supports = given.supports) {
        labels.parts = tabulate<Plants>(count(*supports), [&](int i) { return within((*supports)[i]); });
    }
    return labels;
}

Motion kind_of_motion(const Body& body, const SegmentAnalysis& segment, const Gait& gait, MotionMode mode) {
    if (segment.ground.moves()) {
        return Motion::in_place;
    }
    const Loop& loop = segment.loop;
    const bool travels = mode == MotionMode::travelling || !segment.travel.path.empty();
    const bool is_borne = (has_any(segment.rests) || std::ranges::max(segment.posture.falls) != 0) &&
                          count_set(segment.aloft, loop.own()) < loop.frames;
    if (has_any(segment.contacts) || is_borne || gait.exists()) {
        return travels ? Motion::travelling : Motion::stationary;
    }
    // Upright, level and near the floor, it travels on the ground though no foot holds.
    const int aloft = count_set(segment.aloft, loop.own()) + count_set(segment.posture.is_down, loop.own());
    const Signal lowest = slice(lowest_toe(body), loop.own());
    const bool is_level = quantile(lowest, 0.5) - quantile(lowest, 0.1) < near_zero;
    return travels && is_level && 2 * aloft < loop.frames ? Motion::travelling : Motion::airborne;
}

Ends<bool> pinned_ends(const SegmentAnalysis& segment, const TakeContext& context, int take_frames,
                       const TakeOptions& options) {
    // A floor at a known height moves every frame alike, and the ends must go with the rest.
    if (options.ends != EndsMode::automatic || options.floor == FloorMode::fixed || !segment.standing.floor.empty()) {
        return {options.ends == EndsMode::pinned, options.ends == EndsMode::pinned};
    }
    const bool is_idle = segment.motion == Motion::stationary && segment.loop.ends_as_it_began;
    // A range that loops is played by itself, and one whose root follows cannot come back to where the rest is.
    const bool joins_rest = !segment.loop.exists() && options.root != RootMode::follow;
    return {is_idle || segment.part.is_in_other_cut.first ||
                (segment.part.frames.start == 0 && context.is_shared.first) ||
                (joins_rest && segment.part.runs_on.first),
            is_idle || segment.part.is_in_other_cut.last ||
                (segment.part.frames.end == take_frames && context.is_shared.last) ||
                (joins_rest && segment.part.runs_on.last)};
}

PinnedFrames pinned_frames(const SegmentAnalysis& segment, const Flags& gaps, const Joint& pelvis) {
    const Loop& loop = segment.loop;
    PinnedFrames pinned{Flags(gaps.size()), std::vector(segment.contacts.size(), Flags(gaps.size()))};
    const bool fixed = std::ranges::count(pelvis.can_translate, false) > 0;
    // Where the motion runs on, a second frame keeps its velocity too.
    const int first = segment.is_pinned.first ? (segment.part.runs_on.first ? 1 : 0) : -1;
    const int last = loop.frames - (segment.is_pinned.last ? (segment.part.runs_on.last ? 2 : 1) : 0);
    for (int i = 0; i < loop.unrolled_frames(); ++i) {
        const bool is_last = segment.is_pinned.last && loop.source(i) == loop.source(loop.own().end - 1);
        const bool is_end = loop.source(i) <= first || loop.source(i) >= last || is_last;
        // In a gap a body that floats still goes with the frames around it.
        if (is_end || fixed || (gaps[i] != 0 && !segment.wander.floats)) {
            pinned.pelvis[i] = 1;
        }
        std::ranges::for_each(pinned.limbs, [&](Flags& leg) { leg[i] = is_end || gaps[i] != 0 ? 1 : 0; });
    }
    return pinned;
}

/// `height` is for FloorMode::fixed.
Floor floor_of(const SupportEstimate& support, const SegmentAnalysis& segment, const TakeContext& context,
               FloorMode mode, double height) {
    // A hand on a table shows the height of the body, unless that means nothing or is to change.
    const bool stays = !segment.wander.floats && mode != FloorMode::fixed;
    const Flags keeps_height = tabulate<std::uint8_t>(support.still->frames(), [&](int i) {
        return segment.pinned.pelvis[i] != 0 || (stays && segment.leaning.is_braced[i] != 0);
    });
    if (!support.standing.floor.empty()) {
        return fit_sole_floor(support, mode == FloorMode::fixed ? height : 0, keeps_height);
    }
    return fit_floor(support, context, support.still->is_robot() ? FloorMode::none : mode, height, keeps_height,
                     segment.motion);
}

SegmentAnalysis analyse_body(const BodyModel& model, const SharedBody& own, int take_frames, const Segment& part,
                             const Loop& loop, const TakeContext& context, const TakeOptions& options,
                             const GivenLabels& labels) {
    const auto unroll = [&](const Flags& flags) {
        return tabulate<std::uint8_t>(loop.unrolled_frames(),
                                      [&](int i) { return !flags.empty() && flags[loop.source(i)] != 0; });
    };
    const Gaps gaps{unroll(part.unknown), unroll(part.unknown_arms)};
    const SupportEstimate support =
        estimate_support(unrolled(own, loop), loop, gaps, context, labels_within(labels, part.frames), options, model);
    SegmentAnalysis segment{support, part, loop};
    const Body& still = *support.still;
    const Contacts contacts = unrolled(segment.contacts, loop);
    segment.limbs = options.solver == Solver::direct && !still.is_robot() ? options.limbs : Limbs::legs;
    // A robot that only floats holds no pose, though it is still without its wander.
    segment.held = still.is_robot() ? held_intervals(*unrolled(own, loop)) : support.features.held;
    segment.travel = segment.ground.moves() ? Travel{} : travel_of(*own, loop);
    segment.motion = kind_of_motion(still, segment, support.gait, options.motion);
    segment.is_pinned = pinned_ends(segment, context, take_frames, options);
    segment.root_follows = options.root == RootMode::follow && options.ends != EndsMode::pinned &&
                           !(segment.is_pinned.first && segment.is_pinned.last && segment.motion == Motion::stationary);
    // A short walk that was captured badly has no path to keep.
    const bool is_short = still.frames() * still.dt < 3 * stride_time && segment.travel.speed < 1.5 * running_speed;
    segment.free_move = options.root == RootMode::adjust && segment.is_estimated() && !still.is_robot() &&
                                (is_short || segment.wander.floats)
                            ? 0.4 * options.max_root_move
                            : 0;
    segment.pinned = pinned_frames(segment, gaps.legs, model.skeleton()[model.character().pelvis]);
    segment.pinned.keeps_path = options.root == RootMode::keep;
    segment.has_plausible_rate = options.fps || implausible_slowness(still, contacts) == 1;
    segment.steps = tabulate<Plants>(count(contacts), [&](int leg) {
        return find_steps(still, leg, contacts[leg], support.features.feet[leg].flat_heel, segment.ground.slip);
    });
    segment.footsteps = tabulate<Plants>(count(contacts), [&](int leg) {
        const bool by_gait = support.gait.exists() && !labels.feet;
        return by_gait ? one_step_a_stride(support.gait.strides[leg], segment.steps[leg]) : segment.steps[leg];
    });
    segment.leaning = find_leaning(still, segment, segment.limbs);
    segment.floor = floor_of(support, segment, context, options.floor, options.floor_height * model.character().scale);
    if (options.solver != Solver::direct) {
        // The article's solvers know only of feet that stand.
        for (int i = 0; i < still.frames(); ++i) {
            segment.pinned.pelvis[i] |= std::max(segment.leaning.rides[i], segment.posture.is_down[i]);
            for (int leg = 0; leg < count(contacts) && !labels.feet; ++leg) {
                segment.pinned.limbs[leg][i] |= segment.posture.lies[leg][i];
            }
        }
    }
    return segment;
}

/// The turn about the pelvis's mean place that stands a body upright under a tilted camera, if it is free to be moved.
std::optional<RigidMotion> levelling_of(const Body& body, const SegmentAnalysis& segment, const Joint& pelvis,
                                        const TakeOptions& options) {
    const bool is_free = !pelvis.limits && pelvis.rotation_channels == 3 && !segment.pinned.keeps_path &&
                         !segment.is_pinned.first && !segment.is_pinned.last && !segment.ground.moves() &&
                         options.strength == 1 && !body.is_robot();
    // Only a rough clip is doubted, and a lean of less than this could be its posture.
    const bool is_doubted = options.floor == FloorMode::automatic && segment.is_estimated() &&
                            segment.floor.gradient.norm() > 2 * gentlest_slope;
    if (!(segment.floor.flattens || is_doubted) || !segment.terrain.leans || !is_free) {
        return std::nullopt;
    }
    const Vec3 centre = sum_over(body.pelvis, {0, body.frames()}) / body.frames();
    const RigidMotion move =
        RigidMotion::taking(shortest_arc(Vec3::UnitY() - segment.floor.gradient, Vec3::UnitY()), centre, centre);
    const auto stays_near = [&](const Vec3& point) {
        return 2 * horizontal(move.of(point) - point).norm() < options.max_root_move;
    };
    return std::ranges::all_of(body.pelvis, stays_near) ? std::optional(move) : std::nullopt;
}

/// Whether a take that its legs show to end as it began stays in one place, and has a resting hand that ends
/// elsewhere. That hand could not be held in a cycle.
bool only_legs_close(const Body& body, const SegmentAnalysis& segment) {
    const bool closes = segment.loop.exists() || segment.loop.ends_as_it_began;
    if (!closes || segment.ground.moves() || !segment.travel.path.empty()) {
        return false;
    }
    for (int arm = 0; arm < count(body.arms); ++arm) {
        const Path& wrist = body.arms[arm].wrist;
        const Vec3 gap = wrist.back() - wrist.front() - (body.pelvis.back() - body.pelvis.front());
        if (!segment.rests[arm].empty() && gap.norm() > near_floor / 2) {
            return true;
        }
    }
    return false;
}

}  // namespace

SegmentAnalysis analyse_segment(const BodyModel& model, const SharedBody& own, int take_frames, const Segment& part,
                                const TakeContext& context, const TakeOptions& options, const GivenLabels& labels) {
    const LoopMode mode = options.loop == LoopMode::yes || options.loop == LoopMode::no ? options.loop : part.loop_mode;
    const auto analysed = [&](const SharedBody& body, const Loop& loop) {
        return analyse_body(model, body, take_frames, part, loop, context, options, labels);
    };
    SegmentAnalysis segment = analysed(own, find_loop(*own, mode));
    if (mode == LoopMode::automatic && segment.poses_trunk() && only_legs_close(*own, segment)) {
        segment = analysed(own, Loop{own->frames()});
    }
    if (const auto levelling = levelling_of(*own, segment, model.skeleton()[model.character().pelvis], options)) {
        const SharedBody level = transformed(own, levelling);
        segment = analysed(level, find_loop(*level, mode));
        segment.levelling = levelling;
    }
    segment.body = own;
    return segment;
}

SharedBody own_frames(const SharedBody& own, const SegmentAnalysis& segment, bool is_solved) {
    const SharedBody part = transformed(own, is_solved ? std::nullopt : segment.levelling);
    if (is_solved && !segment.removal.empty()) {
        return transformed(
            part, tabulate<GroundTransform>(part->frames(), [&](int i) { return segment.removal[i].inverse(); }));
    }
    const bool passes = segment.ground.moves() && !(is_solved && segment.root_follows);
    return passes ? transformed(part, slice(segment.transforms, segment.loop.own())) : part;
}

SharedBody over_still_ground(const SegmentAnalysis& segment) {
    return transformed(unrolled(transformed(segment.body, segment.levelling), segment.loop), segment.transforms);
}

}  // namespace footplant
