#pragma once

// A node of the scene, and its transform: T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1.

#include <optional>

#include "footplant/core/motion/euler.h"
#include "footplant/core/motion/skeleton.h"
#include "footplant/io/fbx/properties.h"

namespace footplant::fbx {

/// The three properties that animation drives. They index arrays.
enum Part : std::uint8_t { translation, rotation, scaling };
inline constexpr std::array<Part, 3> parts = {translation, rotation, scaling};
inline constexpr std::array<std::string_view, 3> part_names = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
inline constexpr std::array<std::string_view, 3> curve_node_names = {"T", "R", "S"};
inline constexpr std::array<std::string_view, 3> channel_names = {"d|X", "d|Y", "d|Z"};

/// How the scale of its ancestors reaches a node. The values are those of InheritType.
enum class Inherit : std::uint8_t {
    own_axes,       ///< RrSs: along the node's own axes, so that nothing shears.
    plain,          ///< RSrs: as a product of matrices.
    but_for_parent  ///< Rrs: as `own_axes`, without the parent's own scale. Maya's segment scale compensation.
};

/// The range that the SDK holds a property to.
struct Limits {
    Vec3 low = Vec3::Constant(-std::numeric_limits<double>::infinity());
    Vec3 high = Vec3::Constant(std::numeric_limits<double>::infinity());
    bool any = false;

    [[nodiscard]] Vec3 clamp(const Vec3& value) const;
    [[nodiscard]] bool locks(int axis) const { return low[axis] >= high[axis]; }
};

struct Model {
    std::int64_t id = 0;
    NodeId node = no_node;

    std::array<Vec3, 3> rest;  ///< By part. Rotations are Euler angles in degrees.
    std::array<Limits, 3> limits;
    EulerOrder order = EulerOrder::xyz;
    Quat pre = Quat::Identity();
    Quat post_inverse = Quat::Identity();
    Vec3 outer_offset = Vec3::Zero();  ///< Roff + Rp, in the parent's space.
    Vec3 inner_offset = Vec3::Zero();  ///< Soff + Sp - Rp, in its own.
    Vec3 scaling_pivot = Vec3::Zero();
    Inherit inherit = Inherit::own_axes;

    bool has_pivots = false;
    bool has_idle_rotation_space = false;  ///< It has a pre- or post-rotation or an order that is switched off.
    bool is_viewer = false;                ///< A camera or a light.
    bool is_prop = false;
    bool is_damaged = false;  ///< A property was not a finite number, and has its default instead.

    [[nodiscard]] Quat orientation(const Vec3& angles) const { return pre * from_euler(angles, order) * post_inverse; }
    /// What the pivots add to the translation.
    [[nodiscard]] Vec3 pivot_shift(const Quat& orientation, const Vec3& scale) const {
        return outer_offset + orientation * (inner_offset - scale.cwiseProduct(scaling_pivot));
    }
    /// The one Euler axis that its limits leave free, if they lock the other two.
    [[nodiscard]] std::optional<int> hinge_channel() const;
};

/// Whether `value` is finite and within the limits.
[[nodiscard]] bool is_sound(const Vec3& value);

[[nodiscard]] Model read_model(const Tree& tree, NodeId node, const Properties& type_template);

/// The joint that stands for `model`. Its rest pose is as if scale were inherited plainly.
[[nodiscard]] Joint joint_of(const Tree& tree, const Model& model, int parent);

}  // namespace footplant::fbx
