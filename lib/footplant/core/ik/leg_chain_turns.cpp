#include "footplant/core/ik/article.h"

#include "footplant/core/ik/leg_chain.h"
#include "footplant/core/solve/solve.h"

namespace footplant {
namespace {

LegTurns turns_at(const Body& body, const Targets& targets, int leg, int frame) {
    const LegPose pose = body.legs[leg].at(frame);
    const LegTargets& foot = targets.legs[leg];
    return turn_leg(pose, {pose.hip + targets.pelvis[frame], pose.heel + foot.heel[frame], pose.toe + foot.toe[frame],
                           foot.bend[frame], pose.tip.y() - foot.tip_room[frame]});
}

/// Whether each joint of a leg turns as it is asked to, and all below it rigidly, as the leg chain assumes.
bool is_rigid(const Skeleton& skeleton, const Leg& leg, const Clip& clip) {
    constexpr double even = 1e-4;  // The share by which the scales of the axes may differ.
    const auto is_even = [](const Vec3& scale) {
        return scale.cwiseAbs().minCoeff() >= (1 - even) * scale.cwiseAbs().maxCoeff();
    };
    const auto scales_evenly = [&](int joint) { return std::ranges::all_of(clip.tracks[joint].scale.values, is_even); };
    const auto is_free = [&](int joint) { return skeleton[joint].rotation_channels > 0 && !skeleton[joint].limits; };
    return is_free(leg.hip) && is_free(leg.knee) && is_free(leg.ankle) &&
           std::ranges::all_of(skeleton.with_ancestors({leg.knee, leg.ankle, leg.toe}), scales_evenly);
}

void add_rigid_turns(std::vector<TrackEdit>& edits, const BodyModel& model, const Clip& clip,
                     const SegmentAnalysis& segment, const Targets& targets, int leg) {
    const Skeleton& skeleton = model.skeleton();
    const Leg& named = model.character().legs[leg];
    const std::array joints = {named.hip, named.knee, named.ankle, named.toe};
    const std::vector<int> chain = skeleton.with_ancestors({joints.begin(), joints.end()});
    const int parts = named.toe != no_joint && skeleton[named.toe].rotation_channels > 0 ? 4 : 3;
    std::vector<TrackEdit> own = tabulate<TrackEdit>(parts, [&](int part) { return TrackEdit{joints.at(part)}; });
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < segment.part.frames.size(); ++frame) {
        forward_kinematics(skeleton, clip, segment.part.frames.start + frame, chain, pose, model.world());
        const LegTurns turns = turns_at(*segment.body, targets, leg, frame);
        const std::array whole = {Quat(Quat::Identity()), turns.thigh, turns.shin, turns.foot, turns.toe};
        for (int part = 0; part < parts; ++part) {
            const int parent = skeleton[own[part].joint].parent;
            const Mat3& basis = (parent == no_joint ? model.world() : pose[parent]).basis;
            const Quat turn = whole.at(part).conjugate() * whole.at(part + 1);
            const Vec3 axis = turn.vec().norm() * axis_through(basis.transpose(), turn.vec());
            own[part].turn.emplace_back(turn.w(), axis.x(), axis.y(), axis.z());
        }
    }
    std::ranges::move(own, std::back_inserter(edits));
}

/// Has the direct solver bring the heels and the toes to where the leg chain puts them.
std::vector<TrackEdit> fitted_turns(const BodyModel& model, const Clip& clip, const SegmentAnalysis& segment,
                                    const Targets& targets) {
    const int frames = segment.part.frames.size();
    Problem problem{clip,
                    parameterize_legs(model, clip, segment.part.frames, *segment.body),
                    model.world(),
                    segment.body->dt,
                    {0, frames}};
    const Parameterization& body = problem.body;
    problem.placements = tabulate<Placement>(frames, [](int frame) { return Placement{frame}; });
    problem.schedule = {std::vector(body.limbs.size(), std::vector<SiteSchedule>(leg_sites.size())), Signal(frames)};
    problem.root.target = targets.pelvis;
    SiteTargets goals;
    Parameters start = Parameters::Zero(body.size(), frames);
    for (int leg = 0; leg < count(body.limbs); ++leg) {
        problem.pinned.limbs.push_back(slice(segment.pinned.limbs[leg], segment.loop.own()));
        LegPath posed;
        for (int frame = 0; frame < frames; ++frame) {
            const LegPose pose = turns_at(*segment.body, targets, leg, frame).pose;
            posed.heel.push_back(pose.heel);
            posed.toe.push_back(pose.toe);
            start.col(frame).head<root_parameters>() = targets.pelvis[frame];
        }
        goals.push_back(tabulate<SiteTarget>(leg_sites.size(), [&](int site) {
            const Path& path = posed.*leg_sites.at(site);
            return SiteTarget{path, Signal(path.size(), 1), true};
        }));
    }
    return turns_of(body, solve_limbs(problem, goals, std::move(start), model.spread()));
}

}  // namespace

std::vector<TrackEdit> leg_chain_turns(const BodyModel& model, const Clip& clip, const SegmentAnalysis& segment,
                                       const Targets& targets) {
    const std::vector<Leg>& legs = model.character().legs;
    if (!std::ranges::all_of(legs, [&](const Leg& leg) { return is_rigid(model.skeleton(), leg, clip); })) {
        return fitted_turns(model, clip, segment, targets);
    }
    std::vector<TrackEdit> edits;
    for (int leg = 0; leg < count(legs); ++leg) {
        add_rigid_turns(edits, model, clip, segment, targets, leg);
    }
    return edits;
}

}  // namespace footplant
