#pragma once

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/motion/signal.h"
#include "footplant/core/rig/name_hints.h"

namespace footplant::rig {

/// Relative differences below this are rounding.
inline constexpr double negligible = 1e-3;
/// A bone whose length varies by more than this share, in its `dense_range`, is not rigid. Cartoons stretch by less.
inline constexpr double max_stretch = 0.45;
/// A joint whose rotation ranges by less than this is not animated.
inline constexpr double min_rotation = radians(0.5);

/// The cosine of the angle between two vectors, or 1 if either has no length.
[[nodiscard]] inline double cosine(const Vec3& first, const Vec3& second) {
    const double lengths = std::sqrt(first.squaredNorm() * second.squaredNorm());
    return lengths > 0 ? std::clamp(first.dot(second) / lengths, -1.0, 1.0) : 1.0;
}

[[nodiscard]] inline double angle_between(const Vec3& first, const Vec3& second) {
    return std::acos(cosine(first, second));
}

/// A measure over the sampled poses.
struct Summary {
    double low = 0;  ///< The 10th percentile.
    double median = 0;
    double high = 0;         ///< The 90th.
    double dense_range = 0;  ///< The least range that holds three poses in five: a body may fall apart in the others.

    [[nodiscard]] double spread() const { return high - low; }
};

/// What the samples show of a joint, and of the bone from its parent to it.
struct Bone {
    int parent = no_joint;      ///< The skeleton's, except that a detached foot has its knee.
    std::vector<int> children;  ///< Likewise, and without attachments.
    NameHints hints;
    double length = 0;           ///< In world space.
    double chain_length = 0;     ///< Of the longest chain of rigid bones below it.
    int chain_end = no_joint;    ///< The last joint of that chain.
    double rotation_range = 0;   ///< Of its local rotation, in radians.
    bool is_rigid = true;        ///< It keeps its distance from its parent.
    bool translates = false;     ///< Its local translation is animated.
    bool is_attachment = false;  ///< A mesh, camera or light that is only attached to the skeleton.
    bool is_end = false;         ///< It only marks where its parent ends.

    [[nodiscard]] bool rotates() const { return rotation_range > min_rotation; }
    [[nodiscard]] bool is_animated() const { return rotates() || translates; }
    [[nodiscard]] bool is_named(Word word) const { return hints.has(word); }
};

/// A skeleton in world space at a few poses from all its takes and in its rest pose, and statistics over those poses.
class SkeletonStats {
public:
    SkeletonStats(const Skeleton& skeleton, const std::vector<Clip>& samples);

    [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
    [[nodiscard]] int size() const { return skeleton_->size(); }
    [[nodiscard]] const Bone& operator[](int joint) const { return bones_[joint]; }
    /// The joint's name in quotes, for a message.
    [[nodiscard]] std::string quoted(int joint) const;

    /// How many poses were sampled. At least one.
    [[nodiscard]] int poses() const { return poses_; }
    /// The pose to use where one is enough.
    [[nodiscard]] int mid() const { return poses_ / 2; }
    /// The rest pose, which follows the sampled ones.
    [[nodiscard]] int rest() const { return poses_; }
    [[nodiscard]] const WorldTransform& world(int joint, int pose) const {
        return transforms_[static_cast<std::size_t>(joint) * (poses_ + 1) + pose];
    }
    [[nodiscard]] const Vec3& at(int joint, int pose) const { return world(joint, pose).position; }
    [[nodiscard]] Vec3 between(int from, int to, int pose) const { return at(to, pose) - at(from, pose); }
    /// Of unit length, or zero.
    [[nodiscard]] Vec3 direction(int from, int to, int pose) const {
        return unit_or(between(from, to, pose), Vec3::Zero());
    }
    /// A world-space vector in the frame of `joint`. Zero if that frame is singular.
    [[nodiscard]] Vec3 to_local(int joint, int pose, const Vec3& vector) const;
    /// Where `point` is in the frame of `origin`.
    [[nodiscard]] Vec3 offset(int origin, int point, int pose) const {
        return to_local(origin, pose, between(origin, point, pose));
    }

    /// Summarises `measure(pose)` over the sampled poses.
    template <typename Measure>
    [[nodiscard]] Summary summarise(const Measure& measure) const {
        Values values{};
        for (int pose = 0; pose < poses_; ++pose) {
            values[pose] = measure(pose);
        }
        return summary_of(values);
    }
    template <typename Measure>
    [[nodiscard]] double mean(const Measure& measure) const {
        double sum = 0;
        for (int pose = 0; pose < poses_; ++pose) {
            sum += static_cast<double>(measure(pose));
        }
        return sum / poses_;
    }
    [[nodiscard]] Summary distance(int first, int second) const;
    /// The angle from straight at `middle`, on the way from `first` to `last`.
    [[nodiscard]] Summary bend(int first, int middle, int last) const;

    /// Makes a detached foot a child of its knee.
    void reparent(int foot, int knee);
    [[nodiscard]] bool is_reparented(int joint) const { return bones_[joint].parent != skeleton()[joint].parent; }

private:
    static constexpr int max_poses = 48;
    using Values = std::array<double, max_poses>;

    [[nodiscard]] Summary summary_of(Values& values) const;
    void sample_poses(const std::vector<Clip>& samples);
    void measure_animation(const std::vector<Clip>& samples);
    void measure_bones();
    void mark_ends();

    const Skeleton* skeleton_;
    int poses_ = 1;
    std::vector<WorldTransform> transforms_;
    std::vector<Bone> bones_;
};

}  // namespace footplant::rig
