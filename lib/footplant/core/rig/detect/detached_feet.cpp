#include "footplant/core/rig/detect/stages.h"

namespace footplant::rig {
namespace {

/// How far a foot may be from the end of its shin in the poses where it fits best, as a share of the shin.
constexpr double max_best_gap = 0.04;
/// The same in the median pose.
constexpr double max_usual_gap = 0.3;
/// Shins times feet to try. The longest bones are tried first.
constexpr std::size_t max_trials = 2'000'000;
constexpr double no_fit = std::numeric_limits<double>::infinity();

/// The last bone of a chain: its only children are ends and twist bones.
bool may_be_shin(const SkeletonStats& stats, int joint) {
    const Bone& bone = stats[joint];
    const auto is_passive = [&](int child) {
        return stats[child].is_end || (stats[child].is_named(Word::helper) && stats[child].children.size() <= 1);
    };
    const bool is_named_otherwise =
        bone.is_named(Word::toe) || bone.is_named(Word::foot) || bone.is_named(Word::appendage);
    return !is_named_otherwise && !bone.is_end && !bone.is_attachment && bone.is_rigid && bone.length > 0 &&
           // What translates under a parent that never rotates is a control, however well it keeps its distance.
           (!bone.translates || stats[bone.parent].rotates()) && stats[bone.parent].parent != no_joint &&
           std::ranges::all_of(bone.children, is_passive);
}

/// How far `foot` strays from one place in the knee's frame, as a share of its distance.
double local_scatter(const SkeletonStats& stats, int knee, int foot) {
    Vec3 place;
    for (int axis = 0; axis < 3; ++axis) {
        place[axis] = stats.summarise([&](int pose) { return stats.offset(knee, foot, pose)[axis]; }).median;
    }
    const Summary distances =
        stats.summarise([&](int pose) { return (stats.offset(knee, foot, pose) - place).norm(); });
    return place.norm() > 0 ? distances.median / place.norm() : no_fit;
}

/// The distance from `foot` to the end bone of a shin, as a share of the shin.
double gap_to_end(const SkeletonStats& stats, int knee, int foot) {
    const int end = stats[knee].chain_end;
    const double shin = stats[knee].chain_length;
    // Most joints are nowhere near, which three poses show.
    const auto is_near = [&](int pose) { return stats.between(end, foot, pose).norm() < max_usual_gap * shin; };
    if (!is_near(0) && !is_near(stats.mid()) && !is_near(stats.poses() - 1)) {
        return no_fit;
    }
    // A foot may be keyed out of reach for much of a take, so the poses where it fits count most.
    const Summary gap = stats.distance(end, foot);
    return std::max(gap.low, gap.median * max_best_gap / max_usual_gap) / shin;
}

/// The distance from `foot` to the end of the shin that starts at `knee`, as a share of the shin.
double gap(const SkeletonStats& stats, int knee, int foot) {
    const Bone& shin = stats[knee];
    const int middle = stats.mid();
    const double length = stats.between(knee, foot, middle).norm();
    if (length * max_bone_ratio < shin.length || length > shin.length * max_bone_ratio) {
        return no_fit;
    }
    if (stats[shin.chain_end].is_end && shin.chain_end != knee) {
        return gap_to_end(stats, knee, foot);
    }
    const auto is_as_far = [&](int pose) {
        return std::abs(stats.between(knee, foot, pose).norm() - length) < max_best_gap * length;
    };
    if (!is_as_far(0) && !is_as_far(stats.poses() - 1)) {
        return no_fit;
    }
    // With little motion everything keeps its place. Then only a foot on the shin's Y axis, as in Blender, is believed.
    constexpr double clear_rotation = radians(15);
    const bool moves_enough = shin.rotation_range > clear_rotation && stats[foot].translates;
    const bool is_in_line = cosine(stats.world(knee, middle).basis.col(1), stats.between(knee, foot, middle)) >
                            1 - square(max_best_gap) / 2;
    const bool is_folded = cosine(stats.between(shin.parent, knee, middle), stats.between(knee, foot, middle)) < 0;
    return moves_enough || (is_in_line && !is_folded) ? local_scatter(stats, knee, foot) : no_fit;
}

/// Whether `foot` stands apart from the limb of `knee`, and is not the end of a limb of its own.
bool is_separate_from(const SkeletonStats& stats, int knee, int foot) {
    const Skeleton& skeleton = stats.skeleton();
    const int foot_parent = stats[foot].parent;
    if (foot_parent != skeleton[foot].parent || skeleton.is_under(knee, foot) ||
        skeleton.is_under(foot, stats[knee].parent)) {
        return false;
    }
    // A foot that does not translate must have its parent above the pelvis.
    const int pelvis = skeleton[skeleton[knee].parent].parent;
    return foot_parent == no_joint || stats[foot].translates ||
           (foot_parent != pelvis && skeleton.is_under(pelvis, foot_parent));
}

}  // namespace

void reparent_detached_feet(SkeletonStats& stats) {
    std::vector<int> knees;
    std::vector<int> feet;
    for (int joint = 0; joint < stats.size(); ++joint) {
        if (may_be_shin(stats, joint)) {
            knees.push_back(joint);
        }
        if (!stats[joint].is_end && !stats[joint].is_attachment) {
            feet.push_back(joint);
        }
    }
    std::ranges::stable_sort(knees, std::greater(), [&](int knee) { return stats[knee].length; });
    knees.resize(std::min(knees.size(), max_trials / std::max<std::size_t>(feet.size(), 1)));

    // A control and its children may all fit. The first of them carries the others.
    constexpr double clearly_better = max_best_gap / 4;
    for (const int knee : knees) {
        int best = no_joint;
        double limit = max_best_gap;
        for (const int foot : feet) {
            // A foot is smaller than its leg: this keeps a body from being taken for one.
            const bool is_small = stats[foot].chain_length < max_bone_ratio * stats[knee].length;
            const double misfit = is_small ? gap(stats, knee, foot) : no_fit;
            if (misfit < limit && is_separate_from(stats, knee, foot)) {
                best = foot;
                limit = misfit - clearly_better;
            }
        }
        // A foot reparented earlier may be an ancestor of this knee, and that would make a loop.
        int above = knee;
        while (best != no_joint && above != no_joint && above != best) {
            above = stats[above].parent;
        }
        if (best != no_joint && above == no_joint) {
            stats.reparent(best, knee);
        }
    }
}

}  // namespace footplant::rig
