#pragma once

#include <optional>
#include <string>
#include <vector>

#include "footplant/core/motion/signal.h"
#include "footplant/core/motion/skeleton.h"
#include "footplant/core/motion/skin.h"
#include "footplant/error.h"

namespace footplant {

/// A joint that lies along a thigh or a shin and turns with it, but is not its descendant: a constraint drove it.
struct TwistBone {
    int joint = no_joint;
    int leader = no_joint;  ///< The hip or the knee.
};

/// A point that can rest on something.
struct ContactSite {
    int joint = no_joint;
    Vec3 offset = Vec3::Zero();  ///< In the joint's frame.
    double radius = 0;           ///< How far over its support it is when it rests, in metres.
    Path offsets;                ///< Per frame, in place of `offset`, for a corner of the skin.
};

/// What a robot's leg stands on.
struct Sole {
    std::vector<ContactSite> points;  ///< None for other bodies.
    Vec3 forward = Vec3::UnitX();     ///< In the ankle's frame, as is `left`. Both are level while it is flat.
    Vec3 left = Vec3::UnitY();
    bool can_pitch = false;  ///< It has a length, and a hinge below the knee that tilts it that way.
    bool can_roll = false;   ///< The same for its width.
};

/// The two-bone chain that IK bends, and the foot at its end. Other joints may lie between those named here.
struct Leg {
    std::string name;  ///< "left", "front_right" and so on. Unique within its character.
    int hip = no_joint;
    int knee = no_joint;   ///< Under `hip`.
    int ankle = no_joint;  ///< Under `knee`, unless the foot is detached: an IK target that the shin reaches for.
    int toe = no_joint;    ///< Under `ankle`, if there is one.
    /// The point that is used as the toe where there is no toe joint, in the ankle's frame.
    Vec3 virtual_toe = Vec3::Zero();
    bool is_virtual_toe_from_end = false;  ///< The skeleton's own end of the foot gave it.
    /// Where the foot ends, if the skeleton shows that and `virtual_toe` is elsewhere. Likewise in the ankle's frame.
    std::optional<Vec3> foot_end;
    /// The end of the toe, in the toe's frame, if the skeleton shows it.
    std::optional<Vec3> toe_tip;
    /// Joints outside the leg that follow its ankle in some take, such as Unreal's `ik_foot_l`.
    std::vector<int> markers;
    std::vector<TwistBone> twist_bones;
    Skin skin;  ///< The outermost vertices of its shin and foot. All legs of a character have some, or none has.
    Sole sole;
    std::vector<int> hinges;  ///< Of a robot: those that move this leg alone, from the hip down.

    [[nodiscard]] bool is_detached(const Skeleton& skeleton) const { return !skeleton.is_under(ankle, knee); }
};

/// An arm is built as a leg with no toe: its `hip` is the shoulder, its `knee` the elbow and its `ankle` the wrist.
using Arm = Leg;

struct Character {
    std::string name;  ///< Empty if the file has only one. Otherwise unique within it.
    /// The deepest ancestor of all its hips that carries the body's translation.
    int pelvis = no_joint;
    /// The bone above the pelvis that carries root motion or is there to carry it. The pelvis itself if there is none.
    int root = no_joint;
    double leg_length = 0;  ///< Mean of thigh plus shin, in world space and the file's units.
    /// Metres of the reference body per file unit: the factor that all thresholds apply after.
    double scale = 1;
    std::vector<Leg> legs;   ///< Left before right, and front before hind.
    std::vector<Arm> arms;   ///< Left before right. Empty if it has none that can be recognised.
    std::vector<int> spine;  ///< From the pelvis, which is not among them, to where the arms or the front legs start.
};

/// The characters of a file, found once for all its takes.
struct Rig {
    Axis up = Axis::plus_y;
    std::vector<Character> characters;
    std::vector<std::string> reasons;  ///< What was chosen and why, a sentence each.
    std::vector<Warning> warnings;
};

[[nodiscard]] inline Vec3 direction_of(Axis axis) {
    return sign_of(axis) * Vec3::Unit(coordinate_of(axis));
}

/// Whether `joint` is the hip of any of `limbs`, or an ancestor of one.
[[nodiscard]] bool moves_any(const Skeleton& skeleton, int joint, const auto& limbs) {
    return std::ranges::any_of(limbs, [&](const auto& limb) { return skeleton.is_under(limb.hip, joint); });
}

/// The Leg::name of one of so many `limbs`, which are in the order of Character::legs.
[[nodiscard]] inline std::string limb_name(int index, int limbs) {
    if (limbs % 2 != 0) {
        return "leg" + std::to_string(index + 1);
    }
    const int row = index / 2;
    const int rows = limbs / 2;
    const std::string middle = rows == 3 ? "middle_" : "middle" + std::to_string(row) + "_";
    const std::string prefix = rows == 1 ? "" : row == 0 ? "front_" : row + 1 == rows ? "hind_" : middle;
    return prefix + (index % 2 == 0 ? "left" : "right");
}

}  // namespace footplant
