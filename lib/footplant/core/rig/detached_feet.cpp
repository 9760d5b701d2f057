#include "footplant/core/rig/detached_feet.h"

#include <cmath>
#include <limits>

namespace footplant::rig {
namespace {

/// How far a foot may be from the end of its shin where it fits, as a share of the shin.
constexpr double widest_gap = 0.04;
/// How far it may typically be, likewise.
constexpr double widest_miss = 0.3;
/// Shins times feet to try. The longest bones are tried first.
constexpr std::size_t most_trials = 2'000'000;
constexpr double no_fit = std::numeric_limits<double>::infinity();

/// The last bone of a chain: nothing but ends and twist bones hangs from it.
bool may_be_shin(const Survey& survey, int joint) {
    const Bone& bone = survey[joint];
    const auto is_passive = [&](int child) {
        return survey[child].is_end || (survey[child].hints.has(Word::helper) && survey[child].children.size() <= 1);
    };
    const bool is_named_otherwise =
        bone.hints.has(Word::toe) || bone.hints.has(Word::foot) || bone.hints.has(Word::appendage);
    return !is_named_otherwise && !bone.is_end && !bone.is_scenery && bone.is_rigid && bone.length > 0 &&
           // What slides about under a parent that never turns is a control, however well it keeps its distance.
           (!bone.slides || survey[bone.parent].turn > least_turn) && survey[bone.parent].parent != no_joint &&
           std::ranges::all_of(bone.children, is_passive);
}

/// Where `foot` is in the knee's frame.
Vec3 seen_from(const Survey& survey, int knee, int foot, int pose) {
    return survey.in_frame_of(knee, pose, survey.between(knee, foot, pose));
}

/// How far `foot` strays from one place in the knee's frame, as a share of its distance.
double wander(const Survey& survey, int knee, int foot) {
    Vec3 place;
    for (int axis = 0; axis < 3; ++axis) {
        place[axis] = survey.summarise([&](int pose) { return seen_from(survey, knee, foot, pose)[axis]; }).median;
    }
    const Summary stray =
        survey.summarise([&](int pose) { return (seen_from(survey, knee, foot, pose) - place).norm(); });
    return place.norm() > 0 ? stray.median / place.norm() : no_fit;
}

/// How badly `foot` keeps to the end bone of a shin, as a share of the shin.
double gap_to_end(const Survey& survey, int knee, int foot) {
    const int end = survey[knee].tip;
    const double shin = survey[knee].reach;
    // Most joints are nowhere near, which three poses show.
    const auto is_near = [&](int pose) { return survey.between(end, foot, pose).norm() < widest_miss * shin; };
    if (!is_near(0) && !is_near(survey.poses() / 2) && !is_near(survey.poses() - 1)) {
        return no_fit;
    }
    // A foot may be keyed out of reach for much of a take, so the poses where it fits count most.
    const Summary gap = survey.distance(end, foot);
    return std::max(gap.low, gap.median * widest_gap / widest_miss) / shin;
}

/// How badly `foot` keeps to the end of the shin that starts at `knee`, as a share of the shin.
double gap(const Survey& survey, int knee, int foot) {
    const Bone& shin = survey[knee];
    const int middle = survey.poses() / 2;
    const double length = survey.between(knee, foot, middle).norm();
    if (length * most_imbalance < shin.length || length > shin.length * most_imbalance) {
        return no_fit;
    }
    if (survey[shin.tip].is_end && shin.tip != knee) {
        return gap_to_end(survey, knee, foot);
    }
    const auto is_as_far = [&](int pose) {
        return std::abs(survey.between(knee, foot, pose).norm() - length) < widest_gap * length;
    };
    if (!is_as_far(0) && !is_as_far(survey.poses() - 1)) {
        return no_fit;
    }
    // With little motion everything keeps its place. Then only a foot on the shin's Y axis, as in Blender, is believed.
    constexpr double telling_turn = radians(15);
    const bool is_telling = shin.turn > telling_turn && survey[foot].slides;
    const bool is_in_line = cosine(survey.placement(knee, middle).basis.col(1), survey.between(knee, foot, middle)) >
                            1 - square(widest_gap) / 2;
    const bool is_folded = cosine(survey.between(shin.parent, knee, middle), survey.between(knee, foot, middle)) < 0;
    return is_telling || (is_in_line && !is_folded) ? wander(survey, knee, foot) : no_fit;
}

/// Whether `foot` stands apart from the limb of `knee`, and is not the end of a limb of its own.
bool is_free_of(const Survey& survey, int knee, int foot) {
    const Skeleton& skeleton = survey.skeleton();
    const int holder = survey[foot].parent;
    if (holder != skeleton[foot].parent || skeleton.is_under(knee, foot) ||
        skeleton.is_under(foot, survey[knee].parent)) {
        return false;
    }
    // A foot that stays where it is must hang from above the pelvis.
    const int pelvis = skeleton[skeleton[knee].parent].parent;
    return holder == no_joint || survey[foot].slides || (holder != pelvis && skeleton.is_under(pelvis, holder));
}

}  // namespace

void adopt_detached_feet(Survey& survey) {
    std::vector<int> knees;
    std::vector<int> feet;
    for (int joint = 0; joint < survey.size(); ++joint) {
        if (may_be_shin(survey, joint)) {
            knees.push_back(joint);
        }
        if (!survey[joint].is_end && !survey[joint].is_scenery) {
            feet.push_back(joint);
        }
    }
    std::ranges::stable_sort(knees, std::greater(), [&](int knee) { return survey[knee].length; });
    knees.resize(std::min(knees.size(), most_trials / std::max<std::size_t>(feet.size(), 1)));

    // A control and its children may all fit. The first of them carries the others.
    constexpr double clearly_better = widest_gap / 4;
    for (const int knee : knees) {
        int best = no_joint;
        double limit = widest_gap;
        for (const int foot : feet) {
            // A foot is smaller than its leg: this keeps a body from being taken for one.
            const bool is_small = survey[foot].reach < most_imbalance * survey[knee].length;
            const double misfit = is_small ? gap(survey, knee, foot) : no_fit;
            if (misfit < limit && is_free_of(survey, knee, foot)) {
                best = foot;
                limit = misfit - clearly_better;
            }
        }
        // A foot adopted earlier may carry this knee, and no chain may close on itself.
        int above = knee;
        while (best != no_joint && above != no_joint && above != best) {
            above = survey[above].parent;
        }
        if (best != no_joint && above == no_joint) {
            survey.adopt(best, knee);
        }
    }
}

}  // namespace footplant::rig
