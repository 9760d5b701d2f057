#include "footplant/core/ik/joint_edits.h"

#include <cmath>
#include <limits>

#include "footplant/core/ik/reach.h"
#include "footplant/core/motion/knee.h"

namespace footplant {
namespace {

/// Less than this, in metres or radians, is no change, and leaves the stored values alone.
constexpr double nothing = 1e-7;
// A marker follows a foot if their distance varies by less than the first, and it is at the foot or the foot travels.
constexpr double marker_play = 0.02;
constexpr double at_the_foot = 0.06;
constexpr int most_refinements = 4;

/// A rigid motion in world space.
struct RigidMotion {
    Quat turn = Quat::Identity();
    Vec3 shift = Vec3::Zero();

    [[nodiscard]] Vec3 of(const Vec3& point) const { return turn * point + shift; }
    /// The one with this turn that takes `from` to `to`.
    [[nodiscard]] static RigidMotion taking(const Quat& turn, const Vec3& from, const Vec3& to) {
        return {turn, to - turn * from};
    }
};

/// What a joint is asked to do.
struct Role {
    int slot = -1;  ///< Among the edits, or -1 if it only goes with its parent.
    bool shifts = false;
    bool turns = false;
    RigidMotion wanted;  ///< Only its turn counts if the joint does not shift.
};

bool follows(const Path& marker, const Path& heel) {
    const Signal distances = tabulate<double>(count(heel), [&](int i) { return (marker[i] - heel[i]).norm(); });
    const auto [least, most] = std::ranges::minmax_element(distances);
    return *most - *least < marker_play && (*most < at_the_foot || extent_of(heel, {0, count(heel)}) > 2 * at_the_foot);
}

bool can_shift(const Joint& joint) {
    return joint.can_translate[0] || joint.can_translate[1] || joint.can_translate[2];
}

/// The part of `turn` that the joint's channels allow. One with two channels is left to the document.
Quat within_freedom(const Quat& turn, const Joint& joint, const Quat& rotation) {
    if (!joint.hinge) {
        return turn;
    }
    const Vec3 axis = rotation * *joint.hinge;
    const Vec3 part = axis * axis.dot(turn.vec());
    return Quat(turn.w(), part.x(), part.y(), part.z()).normalized();
}

class JointSolver {
public:
    JointSolver(const BodyModel& model, const Clip& clip, const std::vector<std::vector<int>>& markers, bool moves_root)
        : model_(model),
          skeleton_(model.skeleton()),
          clip_(clip),
          markers_(markers),
          roles_(skeleton_.size()),
          moves_(skeleton_.size()) {
        const Character& character = model.character();
        if (moves_root) {
            assign_role(character.root, true, true);
        }
        assign_role(character.pelvis, true, moves_root);
        for (int i = 0; i < count(character.legs); ++i) {
            const Leg& leg = character.legs[i];
            assign_role(leg.hip, false, true);
            assign_role(leg.knee, false, true);
            assign_role(leg.ankle, !skeleton_.is_under(leg.ankle, leg.knee), true);
            assign_role(leg.toe, false, true);
            for (const int marker : markers[i]) {
                assign_role(marker, true, true);
            }
        }
        joints_ = skeleton_.with_ancestors(tabulate<int>(count(edits_), [&](int i) { return edits_[i].joint; }));
    }

    void pose(int frame, const Vec3& pelvis_offset, const std::vector<LegPose>& poses,
              const std::vector<LegGoal>& goals, const GroundTransform& transform) {
        const Character& character = model_.character();
        const RigidMotion whole{
            transform.sine == 0 && transform.cosine > 0
                ? Quat::Identity()
                : Quat(Eigen::AngleAxisd(std::atan2(transform.sine, transform.cosine), Vec3::UnitY())),
            transform.shift};
        roles_[character.root].wanted = whole;
        roles_[character.pelvis].wanted = {whole.turn, whole.of(pelvis_offset)};
        for (int i = 0; i < count(character.legs); ++i) {
            const Leg& leg = character.legs[i];
            const LegTurns turns = turn_leg(poses[i], goals[i]);
            roles_[leg.hip].wanted.turn = whole.turn * turns.thigh;
            roles_[leg.knee].wanted.turn = whole.turn * turns.shin;
            roles_[leg.ankle].wanted =
                RigidMotion::taking(whole.turn * turns.foot, poses[i].heel, whole.of(turns.pose.heel));
            if (leg.toe != no_joint) {
                roles_[leg.toe].wanted.turn = whole.turn * turns.toe;
            }
            for (const int marker : markers_[i]) {
                roles_[marker].wanted = roles_[leg.ankle].wanted;
            }
        }
        forward_kinematics(skeleton_, clip_, frame, joints_, placements_, model_.world());
        for (const int joint : joints_) {
            const int parent = skeleton_[joint].parent;
            moves_[joint] = parent == no_joint ? RigidMotion{} : moves_[parent];
            if (roles_[joint].slot >= 0) {
                edit(joint, frame, parent == no_joint ? model_.world().basis : placements_[parent].basis);
            }
        }
    }

    [[nodiscard]] std::vector<TrackEdit> finish() && {
        std::erase_if(edits_, [](const TrackEdit& edit) { return edit.shift.empty() && edit.turn.empty(); });
        return std::move(edits_);
    }

private:
    void assign_role(int joint, bool shifts, bool turns) {
        if (joint == no_joint) {
            return;
        }
        Role& role = roles_[joint];
        if (role.slot < 0) {
            role.slot = count(edits_);
            edits_.push_back({joint});
        }
        role.shifts = role.shifts || (shifts && can_shift(skeleton_[joint]));
        role.turns = role.turns || (turns && skeleton_[joint].rotation_channels > 0);
    }

    /// Adds to the move that `joint` has from its parent what its role asks for.
    void edit(int joint, int frame, const Mat3& parent_basis) {
        const Role& role = roles_[joint];
        TrackEdit& edit = edits_[role.slot];
        const RigidMotion inherited = moves_[joint];
        const Vec3& position = placements_[joint].position;
        Vec3 target = inherited.of(position);
        Quat turn = inherited.turn;
        if (const Vec3 gap = role.wanted.of(position) - target; role.shifts && gap.squaredNorm() > square(nothing)) {
            Vec3 shift = parent_basis.inverse() * (inherited.turn.conjugate() * gap);
            for (int axis = 0; axis < 3; ++axis) {
                shift[axis] = skeleton_[joint].can_translate[axis] && std::isfinite(shift[axis]) ? shift[axis] : 0;
            }
            edit.shift.resize(clip_.frames(), Vec3::Zero());
            edit.shift[frame] = shift;
            target += inherited.turn * (parent_basis * shift);
        }
        if (const Quat own = inherited.turn.conjugate() * role.wanted.turn;
            role.turns && own.vec().squaredNorm() > square(nothing)) {
            const Vec3 axis = own.vec().norm() * axis_through(parent_basis.transpose(), own.vec());
            edit.turn.resize(clip_.frames(), Quat::Identity());
            edit.turn[frame] = within_freedom(Quat(own.w(), axis.x(), axis.y(), axis.z()), skeleton_[joint],
                                              clip_.tracks[joint].rotation[frame]);
            turn = role.wanted.turn;
        }
        moves_[joint] = RigidMotion::taking(turn, position, target);
    }

    const BodyModel& model_;
    const Skeleton& skeleton_;
    const Clip& clip_;
    const std::vector<std::vector<int>>& markers_;
    std::vector<Role> roles_;
    std::vector<RigidMotion> moves_;
    std::vector<WorldTransform> placements_;
    std::vector<int> joints_;
    std::vector<TrackEdit> edits_;
};

/// Whether turning each joint turns all below it rigidly, as the leg chain assumes.
bool is_rigid(const BodyModel& model, const Clip& clip) {
    constexpr double even = 1e-4;
    const Skeleton& skeleton = model.skeleton();
    for (const int joint : skeleton.with_ancestors(model.moving_joints())) {
        for (const Vec3& scale : clip.tracks[joint].scale.values) {
            if (scale.cwiseAbs().minCoeff() < (1 - even) * scale.cwiseAbs().maxCoeff()) {
                return false;
            }
        }
    }
    const auto is_free = [&](int joint) { return skeleton[joint].rotation_channels > 0 && !skeleton[joint].hinge; };
    const std::vector<Leg>& legs = model.character().legs;
    return std::ranges::all_of(legs, [&](const Leg& leg) { return is_free(leg.hip) && is_free(leg.ankle); });
}

/// `more`, applied after `edits`.
void compose(std::vector<TrackEdit>& edits, std::vector<TrackEdit> more) {
    for (TrackEdit& next : more) {
        const auto same = std::ranges::find_if(edits, [&](const auto& one) { return one.joint == next.joint; });
        if (same == edits.end()) {
            edits.push_back(std::move(next));
            continue;
        }
        same->shift.resize(std::max(same->shift.size(), next.shift.size()), Vec3::Zero());
        same->turn.resize(std::max(same->turn.size(), next.turn.size()), Quat::Identity());
        for (int frame = 0; frame < count(next.shift); ++frame) {
            same->shift[frame] += next.shift[frame];
        }
        for (int frame = 0; frame < count(next.turn); ++frame) {
            same->turn[frame] = next.turn[frame] * same->turn[frame];
        }
    }
}

/// The goal that brings the toe of `pose`, which missed it, nearer to `toe`.
LegGoal refined_goal(const LegPose& pose, const Vec3& toe) {
    const Knee knee(pose);
    const Vec3 heel = pose.heel + toe - pose.toe;
    const double own = (pose.heel - pose.hip).norm();
    const double length = slack_reach((heel - pose.hip).norm(), own, knee.longest() - own);
    return {pose.hip, heel, toe, knee.change_for(length), std::numeric_limits<double>::lowest()};
}

/// Poses `clip` on the goals that were set for `body`. `posed` is what `clip` shows if an earlier round has posed it.
std::vector<TrackEdit> posing_round(const BodyModel& model, const Clip& clip, const Body& body, const Body* posed,
                                    const std::vector<Correction>& corrections,
                                    const std::vector<std::vector<int>>& markers) {
    const auto moves_root = [&](const Correction& one) { return posed == nullptr && !one.transforms.empty(); };
    JointSolver solver(model, clip, markers, std::ranges::any_of(corrections, moves_root));
    std::vector<LegPose> poses(body.legs.size());
    std::vector<LegGoal> goals(body.legs.size());
    for (const Correction& correction : corrections) {
        for (int i = 0; i < correction.frames.size(); ++i) {
            const int frame = correction.frames.start + i;
            const GroundTransform whole = correction.transforms.empty() ? GroundTransform{} : correction.transforms[i];
            for (int leg = 0; leg < count(poses); ++leg) {
                poses[leg] = body.legs[leg].at(frame);
                goals[leg] = goal_at(poses[leg], correction.targets, leg, i);
                if (posed != nullptr) {
                    const Vec3 toe = whole.moved(turn_leg(poses[leg], goals[leg]).pose.toe);
                    poses[leg] = posed->legs[leg].at(frame);
                    goals[leg] = refined_goal(poses[leg], toe);
                }
            }
            solver.pose(frame, posed != nullptr ? Vec3::Zero() : correction.targets.pelvis[i], poses, goals,
                        posed != nullptr ? GroundTransform{} : whole);
        }
    }
    return std::move(solver).finish();
}

}  // namespace

std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip, const Body& body,
                                   const std::vector<Correction>& corrections) {
    const auto markers = tabulate<std::vector<int>>(count(body.legs), [&](int leg) {
        std::vector<int> following = model.character().legs[leg].markers;
        std::erase_if(following,
                      [&](int marker) { return !follows(model.path_of(clip, marker), body.legs[leg].heel); });
        return following;
    });
    std::vector<TrackEdit> edits = posing_round(model, clip, body, nullptr, corrections, markers);
    for (int round = 0; round < most_refinements && !edits.empty() && !is_rigid(model, clip); ++round) {
        const Clip posed = with_edits(clip, edits);
        const Body reached = model.body_of(posed, body.dt);
        compose(edits, posing_round(model, posed, body, &reached, corrections, markers));
    }
    return edits;
}

}  // namespace footplant
