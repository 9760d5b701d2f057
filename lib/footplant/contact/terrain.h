#pragma once

#include <vector>

#include "footplant/contact/contacts.h"

namespace footplant {

/// The place of one toe plant.
struct Foothold {
    int leg = 0;
    FrameRange frames;
    Vec3 place = Vec3::Zero();
    double level = 0;  ///< The height that the toe should have there, less what the terrain's gradient adds.
};

/// What the feet stand on.
struct Terrain {
    Vec3 gradient = Vec3::Zero();     ///< Rise per metre, if all of it is one slope.
    std::vector<Foothold> footholds;  ///< By the time that they begin.
    double main_level = 0;
    std::vector<double> levels;  ///< Ascending.
};

/// Per leg and frame, how much the toe's height says about the ground: most when the foot is flat and at rest.
using Firmness = std::vector<Signal>;

[[nodiscard]] Firmness firmness_of(const Body& body, const Contacts& contacts);

/// Tells steps, boxes and slopes from a body that floats or sinks. Terrain changes a toe's height between plants,
/// and an error changes it during them.
[[nodiscard]] Terrain find_terrain(const Body& body, const Contacts& contacts, const Firmness& firmness);

}  // namespace footplant
