#include "footplant/core/rig/subset.h"

#include "footplant/core/motion/signal.h"

namespace footplant {
namespace {

template <typename Visit>
void for_each_joint_of(Character& character, const Visit& visit) {
    visit(character.pelvis);
    visit(character.root);
    std::ranges::for_each(character.spine, visit);
    const auto visit_limb = [&](Leg& leg) {
        for (int* joint : {&leg.hip, &leg.knee, &leg.ankle, &leg.toe}) {
            visit(*joint);
        }
        std::ranges::for_each(leg.markers, visit);
        for (TwistBone& twist : leg.twist_bones) {
            visit(twist.joint);
            visit(twist.leader);
        }
        std::ranges::for_each(leg.hinges, visit);
        std::ranges::for_each(leg.sole.points, visit, &ContactSite::joint);
        for (SkinVertex& vertex : leg.skin) {
            std::ranges::for_each(vertex, visit, &BoneWeight::joint);
        }
    };
    std::ranges::for_each(character.legs, visit_limb);
    std::ranges::for_each(character.arms, visit_limb);
}

}  // namespace

Subset::Subset(const Skeleton& whole, Character character, std::vector<int> more) : character_(std::move(character)) {
    skeleton_.has_rest_pose = whole.has_rest_pose;
    for_each_joint_of(character_, [&](int joint) { more.push_back(joint); });
    joints_ = whole.is_robot() ? whole.all_joints() : whole.with_ancestors(more);
    for (const int joint : joints_) {
        skeleton_.joints.push_back(whole[joint]);
        skeleton_.joints.back().parent = own(whole[joint].parent);
    }
    for_each_joint_of(character_, [&](int& joint) { joint = own(joint); });
}

int Subset::own(int joint) const {
    return joint == no_joint ? no_joint : static_cast<int>(std::ranges::lower_bound(joints_, joint) - joints_.begin());
}

void Subset::list_in_whole(const std::vector<int>& joints, std::vector<int>& list) const {
    std::ranges::transform(joints, std::back_inserter(list), [&](int joint) { return in_whole(joint); });
}

Clip Subset::part_of(const Clip& whole) const {
    return {whole.times, tabulate<Track>(count(joints_), [&](int i) { return whole.tracks[joints_[i]]; })};
}

Clip Subset::part_of(Clip&& whole) const {
    Clip taken = std::move(whole);
    return {std::move(taken.times),
            tabulate<Track>(count(joints_), [&](int i) { return std::move(taken.tracks[joints_[i]]); })};
}

}  // namespace footplant
