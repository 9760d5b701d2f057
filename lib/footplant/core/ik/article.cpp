#include "footplant/core/ik/article.h"

#include "footplant/core/ik/leg_chain.h"
#include "footplant/core/motion/curve_fit.h"
#include "footplant/core/motion/knee.h"

namespace footplant {
namespace {

/// In seconds, over which an offset fades toward a frame that is pinned.
constexpr double fade_time = 0.15;
/// The weight that makes a target exact.
constexpr double stiff = 1e8;
/// In metres: more than a toe could ever sink.
constexpr double no_floor = 1e3;

/// Takes `strength` of each offset, and fades it to exactly zero where it is `pinned`.
void scale_and_pin(Path& offsets, const Flags& pinned, double strength, double dt) {
    CurveFit<Vec3> fit(count(offsets));
    fit.add_smoothness(fade_time / dt, fade_time / 2 / dt);
    for (int frame = 0; frame < count(offsets); ++frame) {
        offsets[frame] *= strength;
        fit.add_value(frame, pinned[frame] != 0 ? offsets[frame] : Vec3::Zero(), pinned[frame] != 0 ? stiff : 1);
    }
    const Path excess = std::move(fit).solve();
    for (int frame = 0; frame < count(offsets); ++frame) {
        offsets[frame] -= pinned[frame] != 0 ? Vec3(offsets[frame]) : excess[frame];
    }
}

/// Frame by frame: keeps the foot above the floor, then limits the reach softly.
void reach_softly(Targets& targets, const Body& body, const SegmentAnalysis& segment, int leg,
                  const LegChainOptions& options) {
    LegTargets& foot = targets.legs[leg];
    for (int frame = 0; frame < body.frames(); ++frame) {
        if (segment.pinned.limbs[leg][frame] != 0) {
            continue;
        }
        const LegPose pose = body.legs[leg].at(frame);
        if (options.clamp_height && !segment.floor.leaves_heights) {
            const LegFloor& floor = segment.floor.legs[leg];
            foot.toe[frame].y() = std::max(foot.toe[frame].y(), floor.toe[frame] - pose.toe.y());
            foot.heel[frame].y() = std::max(foot.heel[frame].y(), floor.heel[frame] - pose.heel.y());
            foot.tip_room[frame] = pose.tip.y() - floor.tip[frame];
        }
        const double wanted = (pose.heel + foot.heel[frame] - pose.hip - targets.pelvis[frame]).norm();
        foot.bend[frame] = Knee(pose).change_for(soft_reach(wanted, (pose.heel - pose.hip).norm(), options.softness));
    }
}

/// Unrolled `offsets` over still ground, in the file's own world and the segment's own frames.
Path in_own_frames(Path offsets, const SegmentAnalysis& segment) {
    for (int frame = 0; frame < count(segment.transforms); ++frame) {
        offsets[frame] = segment.transforms[frame].inverse().turned(offsets[frame]);
    }
    for (int frame = 0; frame < count(offsets) && segment.levelling; ++frame) {
        offsets[frame] = segment.levelling->turn.conjugate() * offsets[frame];
    }
    return rolled_up(std::move(offsets), segment.loop);
}

}  // namespace

Signal plant_weights(const Plants& plants, const Body& body, const ThresholdOptions& options) {
    const Flags planted = planted_frames(plants, body.frames());
    return blurred(Signal(planted.begin(), planted.end()), options.blur / body.dt);
}

Targets no_change(const Body& body) {
    const Path zeros(body.frames(), Vec3::Zero());
    return {zeros, std::vector<LegTargets>(body.legs.size(),
                                           {zeros, zeros, Signal(body.frames()), Signal(body.frames(), no_floor)})};
}

Targets article_targets(const Body& body, const SegmentAnalysis& segment, const TakeOptions& options,
                        const Spread& spread) {
    std::vector<Signal> weights;
    for (const FootContacts& foot : unrolled(segment.contacts, segment.loop)) {
        weights.push_back(plant_weights(foot.toe, body, options.threshold));
    }
    Targets targets = options.solver == Solver::relax ? relax_targets(body, segment, weights, options.relax, spread)
                                                      : inertial_targets(body, segment, options.inertial);
    scale_and_pin(targets.pelvis, segment.pinned.pelvis, options.strength, body.dt);
    for (int leg = 0; leg < count(targets.legs); ++leg) {
        LegTargets& foot = targets.legs[leg];
        scale_and_pin(foot.toe, segment.pinned.limbs[leg], options.strength, body.dt);
        scale_and_pin(foot.heel, segment.pinned.limbs[leg], options.strength, body.dt);
        reach_softly(targets, body, segment, leg, options.leg_chain);
        foot = {in_own_frames(std::move(foot.toe), segment), in_own_frames(std::move(foot.heel), segment),
                rolled_up(std::move(foot.bend), segment.loop), rolled_up(std::move(foot.tip_room), segment.loop)};
    }
    targets.pelvis = in_own_frames(std::move(targets.pelvis), segment);
    return targets;
}

}  // namespace footplant
