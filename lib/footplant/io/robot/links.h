#pragma once

// A robot as its file describes it, in metres and radians.

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/robot/xml.h"

namespace footplant::robot {

/// A hinge or a slide, in the frame of its link.
struct LinkJoint {
    std::string name;
    bool slides = false;
    Vec3 pivot = Vec3::Zero();
    Vec3 axis = Vec3::UnitZ();  ///< Of unit length.
    double low = -INFINITY;
    double high = INFINITY;
    double reference = 0;  ///< Its value in the pose that the file describes.
    double top_speed = INFINITY;
};

struct Link {
    int parent = no_joint;
    WorldTransform place;  ///< In its parent's frame.
    std::vector<LinkJoint> joints;
    RigidBody body;
};

struct LinkTree {
    std::vector<Link> links;  ///< Depth first, from the root.
    int free_objects = 0;     ///< Bodies that follow it in MuJoCo's `qpos`, such as a box that it carries.
};

// These throw Error, with the file and the line.
[[nodiscard]] LinkTree read_mjcf(const XmlFiles& xml);
[[nodiscard]] LinkTree read_urdf(const XmlFiles& xml);

/// Its sizes are radii and halves. A capsule and a cylinder lie along Z, with their half length second.
struct Primitive {
    enum class Kind { sphere, capsule, cylinder, ellipsoid, box };

    Kind kind = Kind::sphere;
    Vec3 size = Vec3::Zero();
    WorldTransform place;  ///< In its link's frame.

    [[nodiscard]] double volume() const;
    /// What can touch a floor. `up` is in the link's frame at zero angles. A cylinder that lies stands for a capsule,
    /// as it does in a URDF for Isaac.
    [[nodiscard]] std::vector<Ball> balls(const Vec3& up) const;
};

/// Adds a weight at a place.
void add_mass(RigidBody& body, double mass, const Vec3& centre);

}  // namespace footplant::robot
