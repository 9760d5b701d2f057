#pragma once

// Forward kinematics of one limb under its parameters, with the derivatives.

#include "footplant/core/solve/problem.h"

namespace footplant {

/// As `parameter` grows by one, all that hangs from its joint moves by `spin` times its arm from `pivot`.
struct Turn {
    int parameter = 0;
    Mat3 spin;
    Vec3 pivot;
};

struct SitePose {
    Vec3 position;
    int turns = 0;  ///< How many of the limb's turns move it.
};

struct LimbPose {
    std::vector<Turn> turns;  ///< From the root down.
    std::vector<SitePose> sites;
    Mat3 sole;  ///< The basis of its last link.
};

/// Poses `limb` at `frame`, into a `pose` whose memory is used again.
void pose_limb(const Problem& problem, const LimbChain& limb, int frame, const double* parameters, LimbPose& pose);

/// The turns of the joints that `parameters` make, which are for every frame of `body`.
[[nodiscard]] std::vector<TrackEdit> turns_of(const Parameterization& body, const Parameters& parameters);

}  // namespace footplant
