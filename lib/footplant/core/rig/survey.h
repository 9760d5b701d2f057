#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/rig/name_hints.h"

namespace footplant::rig {

/// 0 up to `low`, 1 from `high`, and linear between: evidence that grows with a measure.
[[nodiscard]] inline double ramp(double value, double low, double high) {
    return value <= low ? 0 : value >= high ? 1 : (value - low) / (high - low);
}

/// The cosine of the angle between two vectors, or 1 if either has no length.
[[nodiscard]] double cosine(const Vec3& first, const Vec3& second);
[[nodiscard]] double angle_between(const Vec3& first, const Vec3& second);
[[nodiscard]] Vec3 direction_of(Axis axis);

/// A measure over the poses, without the tenth at either extreme.
struct Summary {
    double low = 0;
    double median = 0;
    double high = 0;
    double core = 0;  ///< The least range that holds three poses in five: a body may fall to pieces in the others.

    [[nodiscard]] double spread() const { return high - low; }
};

/// What the samples show of a joint, and of the bone that leads to it.
struct Bone {
    int parent = no_joint;      ///< The skeleton's, except that a detached foot has its knee.
    std::vector<int> children;  ///< Likewise, and without scenery.
    NameHints hints;
    double length = 0;        ///< From the parent, in world space.
    double reach = 0;         ///< The length of the longest chain of rigid bones below it.
    int tip = no_joint;       ///< Where that chain ends.
    double turn = 0;          ///< How far its local rotation ranges, in radians.
    bool is_rigid = true;     ///< It keeps its distance from its parent.
    bool slides = false;      ///< Its local translation is animated.
    bool is_scenery = false;  ///< A mesh, camera or light that only rides on the skeleton.
    bool is_end = false;      ///< It only marks where its parent ends.
};

/// A skeleton in world space at a few poses from all its takes, and in its rest pose.
class Survey {
public:
    static constexpr int most_poses = 48;

    Survey(const Skeleton& skeleton, const std::vector<Clip>& samples);

    [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
    [[nodiscard]] int size() const { return skeleton_->size(); }
    [[nodiscard]] const Bone& operator[](int joint) const { return bones_[joint]; }
    /// The joint's name in quotes, for a message.
    [[nodiscard]] std::string quoted(int joint) const;

    /// How many poses were sampled. At least one.
    [[nodiscard]] int poses() const { return poses_; }
    /// The index of the rest pose, which follows the sampled ones.
    [[nodiscard]] int rest() const { return poses_; }
    [[nodiscard]] const WorldTransform& placement(int joint, int pose) const {
        return placements_[static_cast<std::size_t>(joint) * (poses_ + 1) + pose];
    }
    [[nodiscard]] const Vec3& at(int joint, int pose) const { return placement(joint, pose).position; }
    [[nodiscard]] Vec3 between(int from, int to, int pose) const { return at(to, pose) - at(from, pose); }
    /// A world-space vector in the frame of `joint`. Zero if that frame has collapsed.
    [[nodiscard]] Vec3 in_frame_of(int joint, int pose, const Vec3& vector) const;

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
    /// The angle by which the way from `first` to `last` turns at `middle`.
    [[nodiscard]] Summary bend(int first, int middle, int last) const;

    /// Hangs a detached foot from its knee.
    void adopt(int foot, int knee);
    [[nodiscard]] bool is_adopted(int joint) const { return bones_[joint].parent != skeleton()[joint].parent; }

private:
    using Values = std::array<double, most_poses>;

    [[nodiscard]] Summary summary_of(Values& values) const;
    void place(const std::vector<Clip>& samples);
    void measure_motion(const std::vector<Clip>& samples);
    void link_bones();
    void mark_ends();

    const Skeleton* skeleton_;
    int poses_ = 1;
    std::vector<WorldTransform> placements_;
    std::vector<Bone> bones_;
};

/// A joint that turns by less than this, in radians, is not animated.
inline constexpr double least_turn = radians(0.5);
/// A bone whose length varies by more than this share, in its `core`, is a free link. Cartoon limbs stretch by less.
inline constexpr double most_stretch = 0.45;
/// A shin is within this factor of its thigh.
inline constexpr double most_imbalance = 3;

}  // namespace footplant::rig
