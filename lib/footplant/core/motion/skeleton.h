#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "footplant/axis.h"
#include "footplant/core/motion/euler.h"
#include "footplant/options.h"

namespace footplant {

inline constexpr int no_joint = -1;

/// A joint's place in its parent's space. As a matrix it is translation * rotation * scale, and a world matrix is
/// the plain product of those from the root down. Readers fold pivots, pre-rotations and inherit types into it.
struct Transform {
    Vec3 translation = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 scale = Vec3::Ones();
};

/// The rotations that a joint can take: `pre * from_euler(angles, order) * post`, with each angle within its bounds.
struct RotationLimits {
    // In degrees, by axis. They are equal for an axis that is locked or has no channel, and may be infinite.
    Vec3 low = Vec3::Zero();
    Vec3 high = Vec3::Zero();
    EulerOrder order = EulerOrder::xyz;
    Quat pre = Quat::Identity();
    Quat post = Quat::Identity();

    [[nodiscard]] Quat rotation(const Vec3& angles) const { return pre * from_euler(angles, order) * post; }
    [[nodiscard]] Vec3 clamp(const Vec3& angles) const { return angles.cwiseMax(low).cwiseMin(high); }
    /// The allowed angles that come nearest to `rotation`.
    [[nodiscard]] Vec3 angles_of(const Quat& rotation) const;
    /// The turn of `rotation` about X, allowed or not. Of its whole turns, the one nearest to the bounds.
    [[nodiscard]] double x_angle_of(const Quat& rotation) const;
};

/// A sphere, an end of a capsule, or with no radius a corner.
struct Ball {
    Vec3 centre = Vec3::Zero();
    double radius = 0;
};

/// What a robot's model says of a joint and of all that is fixed to it, in the joint's frame. A hinge of a robot turns
/// about the X of its limits.
struct RigidBody {
    std::string link;  ///< Its name.
    double mass = 0;
    Vec3 mass_centre = Vec3::Zero();
    std::vector<Ball> shapes;                                    ///< Those that collide.
    bool is_sole = false;                                        ///< The user gave `shapes` as a sole.
    bool has_mesh = false;                                       ///< Whose shape is not known.
    double top_speed = std::numeric_limits<double>::infinity();  ///< In rad/s.
    std::string unsupported;  ///< Why it cannot be part of a leg, as in "is a slide joint". Empty if it can.
};

struct Joint {
    std::string name;  ///< Exactly the file's bytes. Only a label: it may be empty, repeated or not UTF-8.
    int parent = no_joint;
    Transform rest;

    /// The axes of its parent along which the document can move it.
    std::array<bool, 3> can_translate = {true, true, true};
    /// How many rotation channels the document can write, 0 to 3.
    int rotation_channels = 3;
    std::optional<RotationLimits> limits;  ///< If it has channels, and cannot take every rotation through them.

    bool is_end_site = false;  ///< A BVH End Site: a point with no channels, and no name of its own.
    bool is_prop = false;      ///< The file marks it as a mesh, camera or light rather than a bone or a null.
    std::shared_ptr<const RigidBody> body;  ///< Of a robot.

    /// The one axis that it may turn about, in its own frame, if its limits allow only one.
    [[nodiscard]] std::optional<Vec3> hinge() const;
};

/// Every node of a file. A parent comes before its children, and there may be several roots.
struct Skeleton {
    std::vector<Joint> joints;
    std::optional<Axis> declared_up;         ///< What the file says, which may be wrong.
    std::vector<LegOverride> declared_legs;  ///< Those of a skeleton that its format defines.
    bool has_rest_pose = true;               ///< If not, a pose of the motion stands in for one.

    [[nodiscard]] int size() const { return static_cast<int>(joints.size()); }
    [[nodiscard]] const Joint& operator[](int joint) const { return joints[joint]; }

    /// Whether it is in metres with Z up, and has a `body` for each joint but the end sites, one after each last joint.
    [[nodiscard]] bool is_robot() const { return !joints.empty() && joints.front().body != nullptr; }
    [[nodiscard]] std::vector<int> all_joints() const;
    /// Whether `joint` is `ancestor` or hangs from it.
    [[nodiscard]] bool is_under(int joint, int ancestor) const;
    /// The deepest joint that both are under, or `no_joint`.
    [[nodiscard]] int common_ancestor(int first, int second) const;
    /// `wanted` and all their ancestors, sorted. Entries that are `no_joint` are ignored.
    [[nodiscard]] std::vector<int> with_ancestors(const std::vector<int>& wanted) const;
};

}  // namespace footplant
