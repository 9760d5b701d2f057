#pragma once

// A robot as a skeleton: its root, and a joint for each hinge, to which the links that do not move against it are
// fixed.

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/rig/rig.h"
#include "footplant/io/document.h"

namespace footplant::robot {

/// One value of a pose: a hinge, or outside the legs a slide.
struct Coordinate {
    int joint = no_joint;
    bool slides = false;
    Vec3 axis = Vec3::UnitZ();  ///< In its own frame.
    double reference = 0;       ///< Its value in the rest pose.
    double low = 0;
    double high = 0;
    bool is_of_leg = false;
};

/// A frame that is fixed to a joint.
struct Attachment {
    int joint = no_joint;
    WorldTransform place;
    Vec3 mass_centre = Vec3::Zero();  ///< In that frame.
    std::string name;
};

struct Model {
    Skeleton skeleton;
    Character character;
    std::vector<Coordinate> coordinates;  ///< Depth first, as MuJoCo's `qpos` has them.
    std::vector<Attachment> links;        ///< Likewise, from the root.
    int free_objects = 0;                 ///< Each adds seven values to `qpos`.
    std::vector<std::filesystem::path> files;

    [[nodiscard]] const std::string& name_of(const Coordinate& one) const { return skeleton[one.joint].name; }
    /// As messages call it.
    [[nodiscard]] std::string file_name() const { return files.front().filename().string(); }
    /// The local transform of a joint at a `value`.
    [[nodiscard]] Transform local(const Coordinate& coordinate, double value) const;
};

/// From an MJCF or a URDF. Throws Error, which begins with the file, unless it is a robot with legs and soles.
[[nodiscard]] Model parse_model(std::string bytes, const std::filesystem::path& path,
                                const std::vector<GivenSole>& soles);

}  // namespace footplant::robot
