#include "support/creature.h"

#include "footplant/core/solve/limb_pose.h"

namespace footplant::test {
namespace {

constexpr double creature_dt = 1.0 / 30;

Track swaying(const Vec3& offset, double pitch) {
    Track track = Track::constant({offset});
    track.rotation.values = tabulate<Quat>(Creature::frames, [&](int frame) {
        return Quat(Eigen::AngleAxisd(pitch + 0.01 * std::sin(0.3 * frame + pitch), Vec3::UnitX()));
    });
    return track;
}

Dof hinge_about(const Vec3& axis, double range) {
    return {.axis = Path(Creature::frames, axis),
            .lower = Signal(Creature::frames, -range),
            .upper = Signal(Creature::frames, range)};
}

/// Its joints are `top` and the two after it.
LimbChain creature_limb(int kind, int top, int parameter) {
    const Dof ball;
    const Dof pitch = hinge_about(Vec3::UnitX(), 0.5);
    LimbChain limb{{{0}, {top, {ball}}, {top + 1, {pitch}}, {top + 2, {ball}}},
                   {{top + 1}, {top + 2}, {top + 2, {0, -0.05, 0.12}, 0.02}},
                   {parameter, parameter}};
    if (kind == 1) {
        limb.links[1].dofs = {hinge_about(Vec3::UnitZ(), 0.5), pitch};
        limb.links[3].dofs = {pitch};
    } else if (kind == 2) {
        limb.links[3].parent_offsets.assign(Creature::frames,
                                            {Eigen::AngleAxisd(0.2, Vec3::UnitY()).matrix(), {0.01, 0, 0}});
    }
    for (Link& link : limb.links) {
        if (link.joint == top + 1) {
            limb.mid_joint = {limb.parameters.end, 1, Signal(Creature::frames, 0.8)};
        }
        for (Dof& dof : link.dofs) {
            dof.parameter = limb.parameters.end;
            limb.parameters.end += dof.size();
        }
    }
    return limb;
}

}  // namespace

Creature::Creature(const Vec3& scale) : problem_{clip_, {{0, frames}}, {}, creature_dt, {0, frames}} {
    clip_.times = tabulate<double>(frames, [](int frame) { return frame * creature_dt; });
    clip_.tracks = {Track::constant({.scale = scale})};
    clip_.tracks[0].translation.values =
        tabulate<Vec3>(frames, [](int frame) { return Vec3(drift * frame * creature_dt, 0.8, 0); });
    const Signal resting(frames - 1, 0.5);
    for (int kind = 0; kind < 3; ++kind) {
        problem_.body.limbs.push_back(
            creature_limb(kind, count(clip_.tracks), kind == 0 ? root_parameters : problem_.body.size()));
        clip_.tracks.insert(clip_.tracks.end(), {swaying({0.2 * (kind - 1), 0, 0}, -0.4), swaying({0, -0.4, 0}, 0.8),
                                                 swaying({0, -0.4, 0}, -0.4)});
        problem_.schedule.sites.push_back({{}, {}, {.rest = resting, .anchor = Path(frames, Vec3::Zero())}});
    }
    problem_.placements = tabulate<Placement>(frames, [](int frame) { return Placement{frame}; });
    problem_.schedule.lift.resize(frames);
    problem_.root = {Path(frames, Vec3::Zero()), Signal(frames, 1)};
    problem_.pinned = {Flags(frames), std::vector(3, Flags(frames))};
    problem_.frozen.resize(frames - 1);
}

Path Creature::path(const Parameters& parameters, int limb, int site) const {
    LimbPose pose;
    return tabulate<Vec3>(frames, [&](int frame) {
        pose_limb(problem_, problem_.body.limbs[limb], frame, &parameters(0, frame), pose);
        return pose.sites[site].position;
    });
}

Parameters Creature::no_change() const {
    return Parameters::Zero(problem_.body.size(), frames);
}

}  // namespace footplant::test
