#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "footplant/axis.h"
#include "footplant/core/motion/math.h"

namespace footplant {

inline constexpr int no_joint = -1;

/// A joint's place in its parent's space. As a matrix it is translation * rotation * scale, and a world matrix is
/// the plain product of those from the root down. Readers fold pivots, pre-rotations and inherit types into it.
struct Transform {
    Vec3 translation = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 scale = Vec3::Ones();
};

struct Joint {
    std::string name;  ///< Exactly the file's bytes. Only a label: it may be empty, repeated or not UTF-8.
    int parent = no_joint;
    Transform rest;

    /// The axes of its parent along which the document can move it.
    std::array<bool, 3> can_translate = {true, true, true};
    /// How many rotation channels the document can write, 0 to 3.
    int rotation_channels = 3;
    /// The one axis that it may turn about, in its own frame, if its channels or limits allow only one.
    std::optional<Vec3> hinge;

    bool is_end_site = false;  ///< A BVH End Site: a point with no channels, and no name of its own.
    bool is_prop = false;      ///< The file marks it as a mesh, camera or light rather than a bone or a null.
};

/// Every node of a file. A parent comes before its children, and there may be several roots.
struct Skeleton {
    std::vector<Joint> joints;
    std::optional<Axis> declared_up;  ///< What the file says, which may be wrong.

    [[nodiscard]] int size() const { return static_cast<int>(joints.size()); }
    [[nodiscard]] const Joint& operator[](int joint) const { return joints[joint]; }

    [[nodiscard]] std::vector<int> all_joints() const;
    /// Whether `joint` is `ancestor` or hangs from it.
    [[nodiscard]] bool is_under(int joint, int ancestor) const;
    /// The deepest joint that both are under, or `no_joint`.
    [[nodiscard]] int common_ancestor(int first, int second) const;
    /// `wanted` and all their ancestors, sorted. Entries that are `no_joint` are ignored.
    [[nodiscard]] std::vector<int> with_ancestors(const std::vector<int>& wanted) const;
};

}  // namespace footplant
