#pragma once

#include "footplant/motion/body.h"
#include "footplant/motion/kinematics.h"
#include "footplant/rig/rig.h"

namespace footplant {

/// A character of a file, with the way from the file's units and axes to those of Body.
class Figure {
public:
    Figure(const Skeleton& skeleton, const Character& character, Axis up);

    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
    [[nodiscard]] const Character& character() const { return character_; }
    /// What the file's roots hang from, in the space of Body.
    [[nodiscard]] const Placement& world() const { return world_; }
    [[nodiscard]] Point in_file(const Vec3& point) const;

    /// The pelvis and the joints of the legs.
    [[nodiscard]] std::vector<int> moving_joints() const;
    [[nodiscard]] std::vector<int> markers() const;

    /// The body, without hands, that `clip` shows. It needs `moving_joints` loaded.
    [[nodiscard]] Body trace(const Clip& clip, double dt) const;
    /// The path of any loaded joint.
    [[nodiscard]] Path trace(const Clip& clip, int joint) const;

private:
    [[nodiscard]] std::vector<Vec3> knee_sides(const Clip& clip, const std::vector<int>& joints) const;

    const Skeleton& skeleton_;
    const Character& character_;
    Placement world_;
};

/// An axis of rotation, given in the frame of `basis`, in the frame that `basis` is given in. A mirror reverses the
/// sense of a turn, and so its axis.
[[nodiscard]] inline Vec3 axis_through(const Mat3& basis, const Vec3& axis) {
    const Vec3 turned = unit_or(basis * axis, axis);
    return basis.determinant() < 0 ? Vec3(-turned) : turned;
}

}  // namespace footplant
