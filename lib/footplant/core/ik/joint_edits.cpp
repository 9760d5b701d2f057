#include "footplant/core/ik/joint_edits.h"

#include <cmath>
#include <mutex>

#include "footplant/core/ik/channel_ik.h"
#include "footplant/core/ik/reach.h"

namespace footplant {
namespace {

/// Less than this, in metres or radians, is no change, and leaves the stored values alone.
constexpr double nothing = 1e-7;
// A marker follows a foot if their distance varies by less than the first, and it is at the foot or the foot travels.
constexpr double marker_play = 0.02;
constexpr double at_the_foot = 0.06;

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

/// The part of `turn` that the limits of a joint at `rotation` allow.
Quat within_limits(const Quat& turn, const Joint& joint, const Quat& rotation) {
    return joint.limits ? Quat(joint.limits->rotation(joint.limits->angles_of(turn * rotation)) * rotation.conjugate())
                        : turn;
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
        assign_role(character.pelvis, true, true);
        for (int i = 0; i < count(character.legs); ++i) {
            const Leg& leg = character.legs[i];
            assign_role(leg.hip, false, true);
            assign_role(leg.knee, false, true);
            assign_role(leg.ankle, !skeleton_.is_under(leg.ankle, leg.knee), true);
            assign_role(leg.toe, false, true);
            for (const TwistBone& twist : leg.twist_bones) {
                assign_role(twist.joint, true, true);
            }
            for (const int marker : markers[i]) {
                assign_role(marker, true, true);
            }
        }
        joints_ = skeleton_.with_ancestors(tabulate<int>(count(edits_), [&](int i) { return edits_[i].joint; }));
    }

    void pose(int frame, const Vec3& pelvis_offset, const std::vector<LegPose>& poses,
              const std::vector<LegGoal>& goals, const RigidMotion& travel, const RigidMotion& whole) {
        const Character& character = model_.character();
        roles_[character.root].wanted = travel;
        roles_[character.pelvis].wanted = {whole.turn, whole.of(pelvis_offset)};
        for (int i = 0; i < count(character.legs); ++i) {
            const Leg& leg = character.legs[i];
            const LegTurns turns = turn_leg(poses[i], goals[i]);
            roles_[leg.hip].wanted =
                RigidMotion::taking(whole.turn * turns.thigh, poses[i].hip, whole.of(turns.pose.hip));
            roles_[leg.knee].wanted =
                RigidMotion::taking(whole.turn * turns.shin, poses[i].knee, whole.of(turns.pose.knee));
            roles_[leg.ankle].wanted =
                RigidMotion::taking(whole.turn * turns.foot, poses[i].heel, whole.of(turns.pose.heel));
            if (leg.toe != no_joint) {
                roles_[leg.toe].wanted.turn = whole.turn * turns.toe;
            }
            for (const TwistBone& twist : leg.twist_bones) {
                roles_[twist.joint].wanted = roles_[twist.leader].wanted;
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

    /// One for each joint that has a role, whether it has changed or not.
    [[nodiscard]] const std::vector<TrackEdit>& edits() const { return edits_; }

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
            edit.turn[frame] = within_limits(Quat(own.w(), axis.x(), axis.y(), axis.z()), skeleton_[joint],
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

/// Whether each joint of a leg turns as it is asked to, and all below it rigidly, as the leg chain assumes.
bool is_rigid(const Skeleton& skeleton, const Leg& leg, const Clip& clip) {
    constexpr double even = 1e-4;
    const auto is_even = [](const Vec3& scale) {
        return scale.cwiseAbs().minCoeff() >= (1 - even) * scale.cwiseAbs().maxCoeff();
    };
    const auto scales_evenly = [&](int joint) { return std::ranges::all_of(clip.tracks[joint].scale.values, is_even); };
    const auto is_free = [&](int joint) { return skeleton[joint].rotation_channels > 0 && !skeleton[joint].limits; };
    return is_free(leg.hip) && is_free(leg.knee) && is_free(leg.ankle) &&
           std::ranges::all_of(skeleton.with_ancestors({leg.knee, leg.ankle, leg.toe}), scales_evenly);
}

/// Puts the edits of a stretch that begins at `start` among those of all the `frames`, which are of the same joints.
void merge(const std::vector<TrackEdit>& part, int start, int frames, std::vector<TrackEdit>& whole) {
    const auto put = [&](const auto& from, auto& into, const auto& no_change) {
        if (!from.empty()) {
            into.resize(frames, no_change);
            std::ranges::copy(from, into.begin() + start);
        }
    };
    for (int slot = 0; slot < count(part); ++slot) {
        put(part[slot].shift, whole[slot].shift, Vec3(Vec3::Zero()));
        put(part[slot].turn, whole[slot].turn, Quat(Quat::Identity()));
    }
}

RigidMotion root_move(const Correction& correction, int frame) {
    if (correction.transforms.empty()) {
        return {};
    }
    const GroundTransform& move = correction.transforms[frame - correction.frames.start];
    return {Quat(Eigen::AngleAxisd(std::atan2(move.sine, move.cosine), Vec3::UnitY())), move.shift};
}

RigidMotion whole_move(const Correction& correction, int frame) {
    const RigidMotion travel = root_move(correction, frame);
    const std::optional<RigidMotion>& first = correction.levelling;
    return first ? RigidMotion{travel.turn * first->turn, travel.of(first->shift)} : travel;
}

/// Takes the pose that `edits` give a leg as a first guess, and brings it to that of the leg chain.
void fit_to_channels(std::vector<TrackEdit>& edits, const BodyModel& model, int leg, const Clip& clip,
                     const std::vector<Correction>& corrections) {
    const Clip guess = with_edits(clip, edits);
    const ChannelIk ik(model, leg);
    std::vector<int> slots;
    for (const int joint : ik.joints()) {
        slots.push_back(static_cast<int>(std::ranges::find(edits, joint, &TrackEdit::joint) - edits.begin()));
        (slots.back() < count(edits) ? edits[slots.back()] : edits.emplace_back(TrackEdit{joint}))
            .turn.resize(clip.frames(), Quat::Identity());
    }
    for (const Correction& correction : corrections) {
        for (int frame = correction.frames.start; frame < correction.frames.end; ++frame) {
            const LegPose input = correction.body->legs[leg].at(frame - correction.frames.start);
            LegPose goal =
                turn_leg(input, goal_at(input, correction.targets, leg, frame - correction.frames.start)).pose;
            for (Vec3* point : {&goal.knee, &goal.heel, &goal.toe}) {
                *point = whole_move(correction, frame).of(*point);
            }
            const std::vector<Quat> rotations = ik.solve(guess, frame, goal);
            for (int i = 0; i < count(slots); ++i) {
                const Quat turn = rotations[i] * clip.tracks[ik.joints()[i]].rotation[frame].conjugate();
                edits[slots[i]].turn[frame] = turn.vec().norm() > nothing ? turn : Quat(Quat::Identity());
            }
        }
    }
}

}  // namespace

std::vector<TrackEdit> joint_edits(const BodyModel& model, const Clip& clip,
                                   const std::vector<Correction>& corrections) {
    const std::vector<Leg>& legs = model.character().legs;
    const auto markers = tabulate<std::vector<int>>(count(legs), [&](int leg) {
        std::vector<int> following = legs[leg].markers;
        std::erase_if(following, [&](int marker) {
            return !follows(model.path_of(clip, marker), model.path_of(clip, legs[leg].ankle));
        });
        return following;
    });
    const auto moves_root = [](const Correction& one) { return !one.transforms.empty(); };
    const bool any_moves_root = std::ranges::any_of(corrections, moves_root);
    std::vector<TrackEdit> edits = JointSolver(model, clip, markers, any_moves_root).edits();
    const bool can_still_root =
        std::ranges::any_of(corrections, &Correction::stills_root) &&
        std::ranges::count(model.skeleton()[model.character().pelvis].can_translate, false) == 0;
    const Path root = can_still_root ? model.path_of(clip, model.character().root) : Path();
    std::mutex merging;
    for (const Correction& correction : corrections) {
        spread_frames({0, correction.frames.size()}, model.spread(), [&](FrameRange own) {
            const int start = correction.frames.start + own.start;
            const Clip part = sampled(clip, tabulate<int>(own.size(), [&](int i) { return start + i; }));
            const Body body = slice(*correction.body, own);
            JointSolver solver(model, part, markers, any_moves_root);
            std::vector<LegPose> poses(legs.size());
            std::vector<LegGoal> goals(legs.size());
            for (int i = 0; i < own.size(); ++i) {
                for (int leg = 0; leg < count(poses); ++leg) {
                    poses[leg] = body.legs[leg].at(i);
                    goals[leg] = goal_at(poses[leg], correction.targets, leg, own.start + i);
                }
                const RigidMotion of_root =
                    can_still_root && correction.stills_root
                        ? RigidMotion{.shift = horizontal(root[corrections.front().frames.start] - root[start + i])}
                        : root_move(correction, start + i);
                solver.pose(i, correction.targets.pelvis[own.start + i], poses, goals, of_root,
                            whole_move(correction, start + i));
            }
            const std::scoped_lock lock(merging);
            merge(solver.edits(), start, clip.frames(), edits);
        });
    }
    std::erase_if(edits, [](const TrackEdit& edit) { return edit.shift.empty() && edit.turn.empty(); });
    for (int leg = 0; leg < count(legs) && !edits.empty(); ++leg) {
        if (!is_rigid(model.skeleton(), legs[leg], clip)) {
            fit_to_channels(edits, model, leg, clip, corrections);
        }
    }
    return edits;
}

}  // namespace footplant
