#pragma once

#include <vector>

#include "footplant/core/motion/body.h"

namespace footplant {

/// Per interval. Velocities are in m/s and lightly smoothed.
struct FootFeatures {
    Path toe;
    Path heel;
    /// How much the foot looks to be resting on the ground, 0 to 1, by signs that sliding leaves as they were: it is
    /// low, it neither rises nor rolls, and its speed is steady.
    Signal resting;
};

struct ContactFeatures {
    double dt = 0;
    Path pelvis;  ///< Its horizontal velocity per interval.
    std::vector<FootFeatures> feet;

    [[nodiscard]] int intervals() const { return count(pelvis); }
};

[[nodiscard]] ContactFeatures contact_features(const Body& body);

}  // namespace footplant
