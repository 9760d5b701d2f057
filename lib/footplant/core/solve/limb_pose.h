#pragma once

// Forward kinematics of one limb under its parameters, with the derivatives.

#include "footplant/core/solve/problem.h"

namespace footplant {

/// A pull on a limb. Its power on a joint is the derivative of how far the point of that pull moves along it.
struct Wrench {
    Vec3 force;
    Vec3 torque;  ///< About the origin.
};

/// How one parameter moves all that hangs from its joint: a twist, in world space.
struct JointAxis {
    int parameter = 0;
    Vec3 axis;
    Vec3 velocity;              ///< Of the point that is at the origin.
    std::optional<Mat3> shear;  ///< What an uneven scale above the joint does to its velocities. It is symmetric.

    [[nodiscard]] double power_of(const Wrench& wrench) const {
        return axis.dot(wrench.torque) + velocity.dot(wrench.force);
    }
};

struct SitePose {
    Vec3 position;
    int axes = 0;  ///< How many of the limb's axes move it.
};

struct LimbPose {
    std::vector<JointAxis> axes;  ///< From the root down, which is also the order of their parameters.
    std::vector<SitePose> sites;
    Mat3 end_basis;  ///< That of its last link: a sole or a palm.
};

/// Poses `limb` at `frame`, into a `pose` whose memory is used again. Only `with_axes` does it get those.
void pose_limb(const Problem& problem, const LimbChain& limb, int frame, const double* parameters, LimbPose& pose,
               bool with_axes = true);

/// The turns of the joints that `parameters` make, which are for every frame of `body`.
[[nodiscard]] std::vector<TrackEdit> turns_of(const Parameterization& body, const Parameters& parameters);

}  // namespace footplant
