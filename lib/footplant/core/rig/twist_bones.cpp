#include "footplant/core/rig/twist_bones.h"

namespace footplant::rig {
namespace {

/// How far the way from `top` to `bottom` ranges as `joint` sees it, in radians.
double swing_seen_from(const Survey& survey, int joint, int top, int bottom) {
    const auto way = [&](int pose) { return survey.in_frame_of(joint, pose, survey.between(top, bottom, pose)); };
    return survey.summarise([&](int pose) { return angle_between(way(0), way(pose)); }).high;
}

bool is_twist_of(const Survey& survey, int joint, int top, int bottom) {
    // As shares of the bone. What reaches further is a copy of the leg.
    constexpr double off_the_bone = 0.05;
    constexpr double longest_reach = 1.05;
    constexpr double swings_along = radians(2);
    const double length = survey.distance(top, bottom).median;
    const Summary along = survey.distance(top, joint);
    const int parent = survey.skeleton()[joint].parent;
    return along.high + survey.distance(joint, bottom).high < (1 + off_the_bone) * length &&
           along.high < (1 - off_the_bone) * length && along.high + survey[joint].reach < longest_reach * length &&
           swing_seen_from(survey, joint, top, bottom) < swings_along &&
           swing_seen_from(survey, parent, top, bottom) > 2 * swings_along;
}

}  // namespace

std::vector<TwistBone> find_twist_bones(const Survey& survey, const Leg& leg, int pelvis) {
    const Skeleton& skeleton = survey.skeleton();
    std::vector<TwistBone> bones;
    // What hangs from another branch is a control, or follows a twist bone already.
    std::vector<int> beside;
    for (int link = leg.ankle; skeleton.is_under(link, pelvis); link = skeleton[link].parent) {
        std::ranges::copy_if(survey[link].children, std::back_inserter(beside),
                             [&](int child) { return skeleton[child].parent == link; });
    }
    std::ranges::sort(beside);
    for (const int joint : beside) {
        if (skeleton.is_under(leg.knee, joint) || skeleton[joint].rotation_channels == 0) {
            continue;
        }
        for (const auto& [top, bottom] : {std::pair{leg.hip, leg.knee}, {leg.knee, leg.ankle}}) {
            if (!skeleton.is_under(joint, top) && is_twist_of(survey, joint, top, bottom)) {
                bones.push_back({joint, top});
            }
        }
    }
    return bones;
}

}  // namespace footplant::rig
