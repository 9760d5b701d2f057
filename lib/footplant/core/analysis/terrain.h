#pragma once

#include <vector>

#include "footplant/core/analysis/soles.h"

namespace footplant {

/// Rise per metre. Less is the tilt of a capture stage, and not worth a word.
inline constexpr double gentlest_slope = 0.03;

/// The place of one toe plant.
struct Foothold {
    int leg = 0;
    FrameRange frames;
    Vec3 place = Vec3::Zero();
    double level = 0;  ///< The height that the toe should have there, less the gradient's part and the leg's bias.
};

/// What the feet stand on.
struct Terrain {
    Vec3 gradient = Vec3::Zero();     ///< Rise per metre, if all of it is one slope.
    std::vector<Foothold> footholds;  ///< By the time that they begin.
    /// By leg, how much higher than the others its toe rests: the feet of a capture are seldom calibrated alike.
    Signal biases;
    double main_level = 0;
    std::vector<double> levels;  ///< Ascending.
};

/// Tells steps, boxes and slopes from a body that floats or sinks. Terrain changes a toe's height between plants,
/// and an error changes it during them.
[[nodiscard]] Terrain find_terrain(const Body& body, const Contacts& contacts, const std::vector<Sole>& soles);

}  // namespace footplant
