#include "footplant/core/rig/detect/skeleton_stats.h"

namespace footplant::rig {
namespace {

/// Keeps products of coordinates finite, whatever scales a file stacks up.
WorldTransform bounded(const WorldTransform& transform) {
    constexpr double largest = 1e50;
    const bool is_sane = (transform.position.array().abs() < largest).all() &&  //
                         (transform.basis.array().abs() < largest).all();
    return is_sane ? transform : WorldTransform{.basis = Mat3::Zero()};
}

/// Blender ends each chain with a bone that is not turned and lies on the Y axis of its parent.
bool looks_like_leaf_bone(const Joint& joint, const Bone& bone) {
    const Transform& rest = joint.rest;
    return !bone.is_animated() && rest.rotation.vec().norm() < negligible &&
           rest.translation.y() >= (1 - square(negligible)) * rest.translation.norm();
}

}  // namespace

SkeletonStats::SkeletonStats(const Skeleton& skeleton, const std::vector<Clip>& samples)
    : skeleton_(&skeleton), bones_(skeleton.joints.size()) {
    sample_poses(samples);
    measure_animation(samples);
    measure_bones();
    mark_ends();
}

std::string SkeletonStats::quoted(int joint) const {
    const Joint& named = skeleton()[joint];
    if (named.is_end_site && named.parent != no_joint) {
        return "the end of '" + skeleton()[named.parent].name + "'";
    }
    return "'" + named.name + "'";
}

Vec3 SkeletonStats::to_local(int joint, int pose, const Vec3& vector) const {
    const Vec3 local = world(joint, pose).basis.inverse() * vector;
    return local.allFinite() ? local : Vec3::Zero();
}

Summary SkeletonStats::distance(int first, int second) const {
    return summarise([&](int pose) { return between(first, second, pose).norm(); });
}

Summary SkeletonStats::bend(int first, int middle, int last) const {
    const Summary cosines =
        summarise([&](int pose) { return cosine(between(first, middle, pose), between(middle, last, pose)); });
    return {std::acos(cosines.high), std::acos(cosines.median), std::acos(cosines.low)};
}

void SkeletonStats::reparent(int foot, int knee) {
    Bone& bone = bones_[foot];
    if (bone.parent != no_joint) {
        std::erase(bones_[bone.parent].children, foot);
    }
    bone.parent = knee;
    bone.length = distance(knee, foot).median;
    bone.is_rigid = true;
    bones_[knee].children.push_back(foot);
}

Summary SkeletonStats::summary_of(Values& values) const {
    std::sort(values.begin(), values.begin() + poses_);
    const int outliers = poses_ / 10;
    Summary summary{values[outliers], values[poses_ / 2], values[poses_ - 1 - outliers], INFINITY};
    for (int first = 0, last = 3 * poses_ / 5; last < poses_; ++first, ++last) {
        summary.dense_range = std::min(summary.dense_range, values[last] - values[first]);
    }
    return summary;
}

void SkeletonStats::sample_poses(const std::vector<Clip>& samples) {
    // A huge skeleton is sampled at fewer poses.
    constexpr int max_transforms = 200'000;
    constexpr int min_poses = 6;
    std::vector<std::pair<const Clip*, int>> frames;
    for (const Clip& clip : samples) {
        for (int frame = 0; frame < clip.frames(); ++frame) {
            frames.emplace_back(&clip, frame);
        }
    }
    const int affordable = std::clamp(max_transforms / std::max(size(), 1), min_poses, max_poses);
    poses_ = std::clamp(static_cast<int>(frames.size()), 1, affordable);
    transforms_.reserve(bones_.size() * (poses_ + 1));
    for (int joint = 0; joint < size(); ++joint) {
        const Joint& source = skeleton()[joint];
        for (int pose = 0; pose <= poses_; ++pose) {
            Transform local = source.rest;
            if (pose != rest() && !frames.empty()) {
                const auto [clip, frame] = frames[frames.size() * pose / poses_];
                local = clip->tracks[joint].is_loaded() ? clip->tracks[joint][frame] : local;
            }
            const WorldTransform parent = source.parent == no_joint ? WorldTransform{} : world(source.parent, pose);
            transforms_.push_back(bounded(parent.child(local)));
        }
    }
}

void SkeletonStats::measure_animation(const std::vector<Clip>& samples) {
    for (int joint = 0; joint < size(); ++joint) {
        std::optional<Transform> first;
        double min_dot = 1;
        for (const Clip& clip : samples) {
            const Track& track = clip.tracks[joint];
            if (!track.is_loaded()) {
                continue;
            }
            if (!first) {
                first = track[0];
            }
            for (const Quat& rotation : track.rotation.values) {
                min_dot = std::min(min_dot, std::abs(rotation.dot(first->rotation)));
            }
            for (const Vec3& translation : track.translation.values) {
                bones_[joint].translates |= (translation - first->translation).norm() > negligible * translation.norm();
            }
        }
        bones_[joint].rotation_range = 2 * std::acos(min_dot);
    }
}

void SkeletonStats::measure_bones() {
    for (int joint = size() - 1; joint >= 0; --joint) {
        const Joint& source = skeleton()[joint];
        Bone& bone = bones_[joint];
        std::ranges::reverse(bone.children);
        bone.hints = NameHints(source.is_end_site ? std::string_view() : source.name);
        bone.parent = source.parent;
        bone.chain_end = bone.chain_end == no_joint ? joint : bone.chain_end;
        // A robot may be built of meshes alone, so a mesh that turns or carries others is a bone.
        const bool is_under_mesh = source.parent != no_joint && skeleton()[source.parent].is_prop;
        bone.is_attachment = source.is_prop && bone.children.empty() && !bone.rotates() && !is_under_mesh;
        // A skeleton that went from FBX to BVH has both kinds of end, and the second only repeats the first.
        bone.is_attachment = bone.is_attachment ||
                             (source.is_end_site && source.parent != no_joint && !bones_[source.parent].rotates() &&
                              skeleton()[source.parent].name.ends_with("_end"));
        if (source.parent == no_joint || bone.is_attachment) {
            continue;
        }
        const Summary length = distance(source.parent, joint);
        bone.length = length.median;
        bone.is_rigid = !bone.translates || length.dense_range <= max_stretch * length.median;
        Bone& parent = bones_[source.parent];
        parent.children.push_back(joint);
        if (bone.is_rigid && bone.length + bone.chain_length > parent.chain_length) {
            parent.chain_length = bone.length + bone.chain_length;
            parent.chain_end = bone.chain_end;
        }
    }
}

void SkeletonStats::mark_ends() {
    // A toe that happens to be still looks like a leaf bone too, but an exporter adds them to every chain or to none.
    constexpr double min_share_of_leaves = 0.6;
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
    std::vector<int> subtree(bones_.size());  // By joint: its nearest ancestor with enough leaves to judge by.
    for (int joint = 0; joint < size(); ++joint) {
        subtree[joint] =
            bones_[joint].parent == no_joint || leaves[joint] >= enough_leaves ? joint : subtree[bones_[joint].parent];
        const Joint& source = skeleton()[joint];
        Bone& bone = bones_[joint];
        const bool is_last = bone.chain_length <= negligible * bone.length;
        const bool named_as_part = bone.is_named(Word::foot) || bone.is_named(Word::toe) || bone.is_named(Word::arm);
        const bool is_leaf_bone = is_leaf(joint) && leaf_bones[joint] == 1 &&
                                  leaf_bones[subtree[joint]] > min_share_of_leaves * leaves[subtree[joint]];
        bone.is_end = source.is_end_site || (is_last && bone.is_named(Word::end)) || (is_leaf_bone && !named_as_part);
    }
}

}  // namespace footplant::rig
