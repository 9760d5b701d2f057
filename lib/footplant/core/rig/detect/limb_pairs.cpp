#include "footplant/core/rig/detect/limb_pairs.h"

#include "footplant/core/rig/detect/cues.h"

namespace footplant::rig {
namespace {

/// Whether any joint from `joint` up to below `top` has a translation of its own.
bool translates_under(const SkeletonStats& stats, int joint, int top) {
    while (joint != top && !stats[joint].translates) {
        joint = stats.skeleton()[joint].parent;
    }
    return joint != top;
}

}  // namespace

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
    const Vec3 along = to - from;
    const double share = ramp((point - from).dot(along), 0, along.squaredNorm());
    return (from + share * along - point).norm();
}

double distance_from(const SkeletonStats& stats, int joint, const LimbPair& pair) {
    return stats.mean([&](int pose) { return (pair.centre(stats, pose) - stats.at(joint, pose)).norm(); });
}

double trunk_length(const SkeletonStats& stats, const LimbPair& first, const LimbPair& second) {
    return stats.mean([&](int pose) { return first.trunk_to(stats, second, pose).norm(); });
}

bool share_a_trunk(const SkeletonStats& stats, const LimbPair& first, const LimbPair& second) {
    // As shares of the limbs.
    constexpr double max_length = 8;
    constexpr double max_radius = 0.55;
    constexpr double max_radius_if_both_translate = 0.3;
    constexpr double max_length_change = 0.5;
    const double longer = std::max(first.length(), second.length());
    const double shorter = std::max(std::min(first.length(), second.length()), minor_limb * longer);
    const auto trunk = [&](int pose) { return first.trunk_to(stats, second, pose).norm(); };
    if (trunk(stats.mid()) > max_length * longer) {
        return false;
    }
    const int fork = stats.skeleton().common_ancestor(first.fork, second.fork);
    if (fork == no_joint || fork == first.fork || fork == second.fork) {
        return fork != no_joint;
    }
    const auto off_trunk = [&](int pose) {
        return distance_to_segment(stats.at(fork, pose), first.centre(stats, pose), second.centre(stats, pose));
    };
    const bool both_translate = translates_under(stats, first.fork, fork) && translates_under(stats, second.fork, fork);
    return stats.summarise(off_trunk).high < (both_translate ? max_radius_if_both_translate : max_radius) * shorter &&
           stats.summarise(trunk).spread() < max_length_change * longer;
}

bool carries(const SkeletonStats& stats, const LimbPair& lower, const LimbPair& upper) {
    constexpr double much_nearer = 0.6;
    // With no spine between them, only a trunk as long as a limb tells the pairs from fingers.
    const double shortest = upper.fork == lower.fork ? 1 : min_trunk;
    const int fork = stats.skeleton().common_ancestor(lower.fork, upper.fork);
    return upper.length() >= min_other_limb * lower.length() && fork != no_joint &&
           trunk_length(stats, lower, upper) > shortest * lower.length() &&
           distance_from(stats, fork, lower) < much_nearer * distance_from(stats, fork, upper);
}

bool has_fingers(const SkeletonStats& stats, const LimbPair& pair) {
    constexpr double shortest = 0.1;
    const auto is_finger = [&](int child) { return stats[child].chain_length > shortest * pair.length(); };
    return std::ranges::count_if(stats[pair.limbs[0].ankle].children, is_finger) > 2;
}

int chains_alongside(const SkeletonStats& stats, const LimbPair& pair) {
    constexpr double max_ratio = 1.7;
    constexpr double max_angle = radians(45);
    constexpr double min_gap = 0.05;  // Between the ends. A nearer chain is a copy.
    const auto way_to = [&](int joint) { return stats.between(pair.fork, joint, stats.mid()); };
    const Vec3 first = way_to(pair.limbs[0].end());
    const Vec3 second = way_to(pair.limbs[1].end());
    const Vec3 own = (first + second) / 2;
    return static_cast<int>(std::ranges::count_if(stats[pair.fork].children, [&](int child) {
        const Vec3 way = way_to(stats[child].chain_end);
        return stats[child].chain_length > pair.length() / 2 && way.norm() < max_ratio * own.norm() &&
               way.norm() * max_ratio > own.norm() && angle_between(way, own) < max_angle &&
               std::min((way - first).norm(), (way - second).norm()) > min_gap * pair.length() &&
               !moves_any(stats.skeleton(), child, pair.limbs);
    }));
}

}  // namespace footplant::rig
