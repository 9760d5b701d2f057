#pragma once

#include <vector>

#include "footplant/motion/body.h"

namespace footplant {

/// Per edge. Velocities are in m/s and lightly smoothed.
struct FootCues {
    Path toe;
    Path heel;
    /// How much the foot looks to be resting on the ground, 0 to 1, by signs that sliding leaves as they were: it is
    /// low, it neither rises nor rolls, and its speed is steady.
    Signal resting;
};

struct Cues {
    double dt = 0;
    Path pelvis;  ///< Its horizontal velocity per edge.
    std::vector<FootCues> feet;

    [[nodiscard]] int edges() const { return count(pelvis); }
};

[[nodiscard]] Cues read_cues(const Body& body);

}  // namespace footplant
