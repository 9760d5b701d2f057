#pragma once

// Arrays name no joints, so their skeletons are known by the order of the joints, or are described by the user.

#include <array>
#include <string>
#include <vector>

#include "footplant/core/motion/signal.h"
#include "footplant/core/motion/skeleton.h"
#include "footplant/io/document.h"

namespace footplant::arrays {

/// The parent of a joint that an order says nothing of: a finger, a landmark. It hangs from the joint that it is near.
inline constexpr int nearest_joint = -2;

/// Those that every body of the SMPL family begins with.
inline constexpr int smpl_joints = 22;
inline constexpr std::array<int, smpl_joints> smpl_parents = {-1, 0, 0, 0, 1,  2,  3,  4,  5,  6,  7,
                                                              8,  9, 9, 9, 12, 13, 14, 16, 17, 18, 19};
inline constexpr std::array smpl_knees = {4, 5};

inline constexpr int mediapipe_landmarks = 33;

/// Joints are counted as the array has them.
struct JointOrder {
    std::string name;
    std::vector<int> parents;
    std::vector<std::string> names;      ///< Of the first joints. The others go by their numbers.
    std::vector<std::vector<int>> legs;  ///< Hip, knee, ankle and perhaps toe; left, then right.
    double usual_fps = 30;
    bool is_known = true;    ///< It is one of a human body, and not the user's description.
    bool has_pelvis = true;  ///< If not, its last joint is no part of the array, and is midway between the hips.
    Axis usual_up = Axis::plus_y;
};

[[nodiscard]] JointOrder smpl_order();

/// The known orders of which one body, or several one after another, have this many joints. More bodies come first.
[[nodiscard]] std::vector<JointOrder> known_orders(int all_joints);

/// Whether `options` describe a skeleton, by its parents or by the numbers of its legs' joints.
[[nodiscard]] bool describes_skeleton(const ArrayOptions& options);
/// That skeleton. Throws Error, beginning with `place`, if it does not fit this many joints.
[[nodiscard]] JointOrder described_order(const ArrayOptions& options, int joints, const std::string& place);

/// Whether `paths`, one for each joint, have human legs where `order` has them, in each of their bodies.
[[nodiscard]] bool has_legs_of(const JointOrder& order, const std::vector<Path>& paths);

/// A skeleton with every parent before its children, and with no rest pose.
struct SortedSkeleton {
    Skeleton skeleton;
    std::vector<int> columns;  ///< By joint, its place in the array.
    std::vector<int> loose;    ///< The places of those that stay with no body. Each is a root, and so is never moved.
};

/// `paths` are needed only for joints that hang from the nearest, and for several bodies. Throws Error if the parents
/// make a loop.
[[nodiscard]] SortedSkeleton skeleton_of(const JointOrder& order, const std::vector<Path>& paths,
                                         const std::string& place);

}  // namespace footplant::arrays
