#pragma once

#include "footplant/core/motion/body.h"
#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/kinematics.h"
#include "footplant/core/motion/spread.h"
#include "footplant/core/rig/rig.h"

namespace footplant {

/// A character of a file, with the transform from the file's units and axes to those of Body.
class BodyModel {
public:
    BodyModel(const Skeleton& skeleton, const Character& character, Axis up, Spread spread = {});
    /// `other` with another `character` of the same scale.
    BodyModel(const BodyModel& other, const Character& character)
        : skeleton_(other.skeleton_), character_(character), world_(other.world_), spread_(other.spread_) {}

    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
    [[nodiscard]] const Character& character() const { return character_; }
    /// The parent transform of the file's roots, in the space of Body.
    [[nodiscard]] const WorldTransform& world() const { return world_; }
    [[nodiscard]] const Spread& spread() const { return spread_; }
    [[nodiscard]] Point in_file(const Vec3& point) const;

    /// The pelvis and the joints of the legs.
    [[nodiscard]] std::vector<int> moving_joints() const;
    /// Those, and the bones that move the skin of the legs.
    [[nodiscard]] std::vector<int> body_joints() const;
    /// Those, and the markers and twist bones that follow them. With Limbs::all, the same of the arms and the spine.
    /// Of a robot, all.
    [[nodiscard]] std::vector<int> joints_to_load(Limbs limbs) const;
    /// The shoulders, elbows and wrists.
    [[nodiscard]] std::vector<int> arm_joints() const;

    /// The body, without arms, that `clip` shows. It needs `body_joints` loaded.
    [[nodiscard]] Body body_of(const Clip& clip, double dt) const;
    /// Its `frames` alone, as they are once `edits` are written.
    [[nodiscard]] Body body_of(const Clip& clip, double dt, FrameRange frames,
                               const std::vector<TrackEdit>& edits) const;
    /// It needs `arm_joints` loaded.
    [[nodiscard]] std::vector<ArmPath> arms_of(const Clip& clip) const;
    /// Gives the `body` of a robot its `mass_centre` and its `underside`. It needs every joint loaded.
    void add_mass_and_underside(const Clip& clip, Body& body) const;
    /// The path of any loaded joint.
    [[nodiscard]] Path path_of(const Clip& clip, int joint) const;

    /// By leg, the axis about which its knee bends, in the knee's frame: the mean of thigh × shin, since a straight
    /// leg has none of its own. A knee that never bends will bend toward its toe.
    [[nodiscard]] std::vector<Vec3> knee_sides(const Clip& clip, const std::vector<TrackEdit>& edits = {}) const;

private:
    const Skeleton& skeleton_;
    const Character& character_;
    WorldTransform world_;
    Spread spread_;
};

/// An axis of rotation, given in the frame of `basis`, in the frame that `basis` is given in. A mirror reverses the
/// sense of a turn, and so its axis.
[[nodiscard]] inline Vec3 axis_through(const Mat3& basis, const Vec3& axis) {
    const Vec3 turned = unit_or(basis * axis, axis);
    return basis.determinant() < 0 ? Vec3(-turned) : turned;
}

}  // namespace footplant
