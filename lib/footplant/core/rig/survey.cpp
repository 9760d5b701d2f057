#include "footplant/core/rig/survey.h"

#include <cmath>
#include <utility>

namespace footplant::rig {
namespace {

/// Joints times poses: a huge skeleton is surveyed at fewer poses.
constexpr int most_placements = 200'000;
constexpr int fewest_poses = 6;
/// Relative differences below this are rounding.
constexpr double rounding = 1e-3;

/// Keeps products of coordinates finite, whatever scales a file stacks up.
WorldTransform bounded(const WorldTransform& placement) {
    constexpr double largest = 1e50;
    const bool is_sane = (placement.position.array().abs() < largest).all() &&  //
                         (placement.basis.array().abs() < largest).all();
    return is_sane ? placement : WorldTransform{.basis = Mat3::Zero()};
}

/// Blender ends each chain with a bone that is not turned and lies on the Y axis of its parent.
bool looks_like_leaf_bone(const Joint& joint, const Bone& bone) {
    const Transform& rest = joint.rest;
    return bone.turn < least_turn && !bone.slides && rest.rotation.vec().norm() < rounding &&
           rest.translation.y() >= (1 - square(rounding)) * rest.translation.norm();
}

}  // namespace

double cosine(const Vec3& first, const Vec3& second) {
    const double lengths = std::sqrt(first.squaredNorm() * second.squaredNorm());
    return lengths > 0 ? std::clamp(first.dot(second) / lengths, -1.0, 1.0) : 1.0;
}

double angle_between(const Vec3& first, const Vec3& second) {
    return std::acos(cosine(first, second));
}

Vec3 direction_of(Axis axis) {
    return sign_of(axis) * Vec3::Unit(coordinate_of(axis));
}

Survey::Survey(const Skeleton& skeleton, const std::vector<Clip>& samples)
    : skeleton_(&skeleton), bones_(skeleton.joints.size()) {
    place(samples);
    measure_motion(samples);
    link_bones();
    mark_ends();
}

std::string Survey::quoted(int joint) const {
    const Joint& named = skeleton()[joint];
    if (named.is_end_site && named.parent != no_joint) {
        return "the end of '" + skeleton()[named.parent].name + "'";
    }
    return "'" + named.name + "'";
}

Vec3 Survey::in_frame_of(int joint, int pose, const Vec3& vector) const {
    const Vec3 local = placement(joint, pose).basis.inverse() * vector;
    return local.allFinite() ? local : Vec3::Zero();
}

Summary Survey::distance(int first, int second) const {
    return summarise([&](int pose) { return between(first, second, pose).norm(); });
}

Summary Survey::bend(int first, int middle, int last) const {
    const Summary cosines =
        summarise([&](int pose) { return cosine(between(first, middle, pose), between(middle, last, pose)); });
    return {std::acos(cosines.high), std::acos(cosines.median), std::acos(cosines.low)};
}

void Survey::adopt(int foot, int knee) {
    Bone& bone = bones_[foot];
    if (bone.parent != no_joint) {
        std::erase(bones_[bone.parent].children, foot);
    }
    bone.parent = knee;
    bone.length = distance(knee, foot).median;
    bone.is_rigid = true;
    bones_[knee].children.push_back(foot);
}

Summary Survey::summary_of(Values& values) const {
    std::sort(values.begin(), values.begin() + poses_);
    const int outliers = poses_ / 10;
    Summary summary{values[outliers], values[poses_ / 2], values[poses_ - 1 - outliers], INFINITY};
    for (int first = 0, last = 3 * poses_ / 5; last < poses_; ++first, ++last) {
        summary.core = std::min(summary.core, values[last] - values[first]);
    }
    return summary;
}

void Survey::place(const std::vector<Clip>& samples) {
    std::vector<std::pair<const Clip*, int>> frames;
    for (const Clip& clip : samples) {
        for (int frame = 0; frame < clip.frames(); ++frame) {
            frames.emplace_back(&clip, frame);
        }
    }
    const int affordable = std::clamp(most_placements / std::max(size(), 1), fewest_poses, most_poses);
    poses_ = std::clamp(static_cast<int>(frames.size()), 1, affordable);
    placements_.reserve(bones_.size() * (poses_ + 1));
    for (int joint = 0; joint < size(); ++joint) {
        const Joint& source = skeleton()[joint];
        for (int pose = 0; pose <= poses_; ++pose) {
            Transform local = source.rest;
            if (pose != rest() && !frames.empty()) {
                const auto [clip, frame] = frames[frames.size() * pose / poses_];
                local = clip->tracks[joint].is_loaded() ? clip->tracks[joint][frame] : local;
            }
            const WorldTransform parent = source.parent == no_joint ? WorldTransform{} : placement(source.parent, pose);
            placements_.push_back(bounded(parent.child(local)));
        }
    }
}

void Survey::measure_motion(const std::vector<Clip>& samples) {
    for (int joint = 0; joint < size(); ++joint) {
        std::optional<Transform> first;
        double least_dot = 1;
        for (const Clip& clip : samples) {
            const Track& track = clip.tracks[joint];
            if (!track.is_loaded()) {
                continue;
            }
            if (!first) {
                first = track[0];
            }
            for (const Quat& rotation : track.rotation.values) {
                least_dot = std::min(least_dot, std::abs(rotation.dot(first->rotation)));
            }
            for (const Vec3& translation : track.translation.values) {
                bones_[joint].slides |= (translation - first->translation).norm() > rounding * translation.norm();
            }
        }
        bones_[joint].turn = 2 * std::acos(least_dot);
    }
}

void Survey::link_bones() {
    for (int joint = size() - 1; joint >= 0; --joint) {
        const Joint& source = skeleton()[joint];
        Bone& bone = bones_[joint];
        std::ranges::reverse(bone.children);
        bone.hints = NameHints(source.is_end_site ? std::string_view() : source.name);
        bone.parent = source.parent;
        bone.tip = bone.tip == no_joint ? joint : bone.tip;
        // A robot may be built of meshes alone, so a mesh that turns or carries others is a bone.
        const bool hangs_from_mesh = source.parent != no_joint && skeleton()[source.parent].is_prop;
        bone.is_scenery = source.is_prop && bone.children.empty() && bone.turn < least_turn && !hangs_from_mesh;
        // A skeleton that went from FBX to BVH has both kinds of end, and the second only repeats the first.
        bone.is_scenery = bone.is_scenery ||
                          (source.is_end_site && source.parent != no_joint && bones_[source.parent].turn < least_turn &&
                           skeleton()[source.parent].name.ends_with("_end"));
        if (source.parent == no_joint || bone.is_scenery) {
            continue;
        }
        const Summary length = distance(source.parent, joint);
        bone.length = length.median;
        bone.is_rigid = !bone.slides || length.core <= most_stretch * length.median;
        Bone& parent = bones_[source.parent];
        parent.children.push_back(joint);
        if (bone.is_rigid && bone.length + bone.reach > parent.reach) {
            parent.reach = bone.length + bone.reach;
            parent.tip = bone.tip;
        }
    }
}

void Survey::mark_ends() {
    // A toe that happens to be still looks like a leaf bone too, but an exporter adds them to every chain or to none.
    constexpr double least_share_of_leaves = 0.6;
    constexpr int enough_leaves = 8;
    const auto is_leaf = [&](int joint) {
        return bones_[joint].children.empty() && bones_[joint].length > 0 && !skeleton()[joint].is_prop;
    };
    std::vector<int> leaves(bones_.size());
    std::vector<int> leaf_bones(bones_.size());
    for (int joint = size() - 1; joint >= 0; --joint) {
        leaves[joint] += is_leaf(joint) ? 1 : 0;
        leaf_bones[joint] += is_leaf(joint) && looks_like_leaf_bone(skeleton()[joint], bones_[joint]) ? 1 : 0;
        if (const int parent = bones_[joint].parent; parent != no_joint) {
            leaves[parent] += leaves[joint];
            leaf_bones[parent] += leaf_bones[joint];
        }
    }
    std::vector<int> jury(bones_.size());  // By joint: the nearest joint above it with enough leaves to judge by.
    for (int joint = 0; joint < size(); ++joint) {
        jury[joint] =
            bones_[joint].parent == no_joint || leaves[joint] >= enough_leaves ? joint : jury[bones_[joint].parent];
        const Joint& source = skeleton()[joint];
        Bone& bone = bones_[joint];
        const bool is_last = bone.reach <= rounding * bone.length;
        const bool named_as_part = bone.hints.has(Word::foot) || bone.hints.has(Word::toe) || bone.hints.has(Word::arm);
        const bool is_leaf_bone = is_leaf(joint) && leaf_bones[joint] == 1 &&
                                  leaf_bones[jury[joint]] > least_share_of_leaves * leaves[jury[joint]];
        bone.is_end = source.is_end_site || (is_last && bone.hints.has(Word::end)) || (is_leaf_bone && !named_as_part);
    }
}

}  // namespace footplant::rig
