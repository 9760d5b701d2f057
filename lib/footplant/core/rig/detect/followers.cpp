// Joints that move with a limb but are not its descendants, because a constraint drove them: twist bones and markers.

#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// How far the direction from `top` to `bottom` ranges in the frame of `joint`, in radians.
double swing_seen_from(const SkeletonStats& stats, int joint, int top, int bottom) {
    const auto way = [&](int pose) { return stats.to_local(joint, pose, stats.between(top, bottom, pose)); };
    return stats.summarise([&](int pose) { return angle_between(way(0), way(pose)); }).high;
}

bool is_twist_of(const SkeletonStats& stats, int joint, int top, int bottom) {
    constexpr double slack = 0.05;  // As a share of the bone. A chain that reaches further is a copy of the leg.
    constexpr double max_swing = radians(2);
    const double length = stats.distance(top, bottom).median;
    const double along = stats.distance(top, joint).high;
    return along + std::max(stats.distance(joint, bottom).high, stats[joint].chain_length) < (1 + slack) * length &&
           along < (1 - slack) * length && swing_seen_from(stats, joint, top, bottom) < max_swing &&
           swing_seen_from(stats, stats.skeleton()[joint].parent, top, bottom) > 2 * max_swing;
}

std::vector<TwistBone> find_twist_bones(const SkeletonStats& stats, const Leg& leg, int pelvis) {
    const Skeleton& skeleton = stats.skeleton();
    // A joint in another branch is a control, or follows a twist bone already.
    std::vector<int> siblings;
    for (int link = leg.ankle; skeleton.is_under(link, pelvis); link = skeleton[link].parent) {
        std::ranges::copy_if(stats[link].children, std::back_inserter(siblings), [&](int child) {
            return !stats.is_reparented(child) && !skeleton.is_under(leg.knee, child) &&
                   skeleton[child].rotation_channels > 0;
        });
    }
    std::ranges::sort(siblings);
    std::vector<TwistBone> bones;
    for (const int joint : siblings) {
        for (const auto& [top, bottom] : {std::pair{leg.hip, leg.knee}, {leg.knee, leg.ankle}}) {
            if (!skeleton.is_under(joint, top) && is_twist_of(stats, joint, top, bottom)) {
                bones.push_back({joint, top});
            }
        }
    }
    return bones;
}

/// The joints that are neither ancestors nor descendants of `limb_joints`, and could be moved to an ankle. One that is
/// only carried there by the bones above it could not, without changing its bone's length.
std::vector<int> marker_candidates(const SkeletonStats& stats, const std::vector<int>& limb_joints) {
    const Skeleton& skeleton = stats.skeleton();
    const std::vector<int> above = skeleton.with_ancestors(limb_joints);
    std::vector<bool> is_in_limb(stats.size());
    std::ranges::for_each(limb_joints, [&](int joint) { is_in_limb[joint] = true; });
    std::vector<bool> moves(stats.size());
    std::vector<int> candidates;
    for (int joint = 0; joint < stats.size(); ++joint) {
        const Joint& source = skeleton[joint];
        is_in_limb[joint] = is_in_limb[joint] || (source.parent != no_joint && is_in_limb[source.parent]);
        if (is_in_limb[joint] || std::ranges::binary_search(above, joint)) {
            continue;
        }
        const bool is_carried = source.parent != no_joint && moves[source.parent];
        moves[joint] = is_carried || stats[joint].is_animated();
        if ((stats[joint].translates || !is_carried) && !stats[joint].is_end && !source.is_prop &&
            std::ranges::all_of(source.can_translate, std::identity())) {
            candidates.push_back(joint);
        }
    }
    return candidates;
}

/// Whether `joint` is the ankle of a copy of the leg: moving it would stretch that copy's shin.
bool is_under_knee_copy(const SkeletonStats& stats, int joint, int knee, double leg_length) {
    constexpr int max_steps = 3;
    for (int step = 0; step < max_steps && stats.skeleton()[joint].parent != no_joint; ++step) {
        joint = stats.skeleton()[joint].parent;
        if (stats.distance(joint, knee).median < coincident * leg_length) {
            return true;
        }
    }
    return false;
}

/// The world transforms of all joints in one take. Those of a frame are computed when they are first needed.
class TakePoses {
public:
    TakePoses(const Skeleton& skeleton, const Clip& take) : skeleton_(skeleton), take_(take), poses_(take.frames()) {}

    /// Whether `joint` stays at the ankle, or at a fixed distance within the foot, all through the take.
    [[nodiscard]] bool follows(int joint, int ankle, double leg_length) {
        constexpr double within_foot = 0.12;
        double least = INFINITY;
        double most = 0;
        for (int frame = 0; frame < take_.frames(); ++frame) {
            if (poses_[frame].empty()) {
                forward_kinematics(skeleton_, take_, frame, skeleton_.all_joints(), poses_[frame]);
            }
            const double distance = (poses_[frame][joint].position - poses_[frame][ankle].position).norm() / leg_length;
            least = std::min(least, distance);
            most = std::max(most, distance);
            if (most > within_foot || most - least > coincident) {
                return false;
            }
        }
        // A joint that merely lies near a foot that stands still is not a marker.
        const auto has_moved = [&](const std::vector<WorldTransform>& pose) {
            return (pose[ankle].position - poses_.front()[ankle].position).norm() > within_foot * leg_length;
        };
        return least <= most && (most < coincident || std::ranges::any_of(poses_, has_moved));
    }

private:
    const Skeleton& skeleton_;
    const Clip& take_;
    std::vector<std::vector<WorldTransform>> poses_;
};

/// Adds to `limb` the `candidates` that follow its ankle or wrist in a take.
void add_markers(const SkeletonStats& stats, TakePoses& poses, const std::vector<int>& candidates, double leg_length,
                 Leg& limb) {
    for (const int joint : candidates) {
        if (poses.follows(joint, limb.ankle, leg_length) && std::ranges::count(limb.markers, joint) == 0 &&
            !is_under_knee_copy(stats, joint, limb.knee, leg_length)) {
            limb.markers.insert(std::ranges::upper_bound(limb.markers, joint), joint);
        }
    }
}

}  // namespace

void find_followers(const SkeletonStats& stats, const std::vector<Clip>& samples, std::vector<Character>& characters) {
    // A joint of an arm may be a foot's marker, but no joint of a leg is a hand's.
    std::vector<int> limb_joints;
    for (const auto kind : {&Character::legs, &Character::arms}) {
        for (Character& character : characters) {
            for (Leg& limb : character.*kind) {
                limb.twist_bones = find_twist_bones(stats, limb, character.pelvis);
                limb_joints.insert(limb_joints.end(), {limb.hip, limb.ankle});
            }
        }
        const std::vector<int> candidates = marker_candidates(stats, limb_joints);
        for (const Clip& take : samples) {
            TakePoses poses(stats.skeleton(), take);
            for (Character& character : characters) {
                for (Leg& limb : character.*kind) {
                    add_markers(stats, poses, candidates, character.leg_length, limb);
                }
            }
        }
    }
}

}  // namespace footplant::rig
