#pragma once

#include <vector>

#include "footplant/core/analysis/terrain.h"
#include "footplant/options.h"

namespace footplant {

/// The floor under one leg, per frame.
struct LegFloor {
    Signal stand;  ///< The height of its toe when planted.
    // The heights below which each point is in the floor.
    Signal toe;
    Signal heel;
    Signal tip;
    Signal settle;  ///< How far the leg should raise its planted toe once the body is lifted. Mostly zero.
    Sole sole;
};

struct Floor {
    std::vector<LegFloor> legs;  ///< Empty if nothing is ever planted.
    Signal lift;                 ///< Per frame, how far the whole body must rise for its feet to meet the floor.
    double height = 0;           ///< Of planted toes on the main level; on a slope, at the first plant.
    std::vector<double> levels;
    Vec3 gradient = Vec3::Zero();  ///< Of the slope that was found, in rise per metre.
    bool flattens = false;         ///< That slope, and any steps, are to be taken out.
    bool leaves_heights = false;
};

/// `height` is for FloorMode::fixed. The body is not lifted in the frames that are `held`.
[[nodiscard]] Floor fit_floor(const Body& body, const Contacts& contacts, const Flags& held,
                              FloorMode mode = FloorMode::automatic, double height = 0);

}  // namespace footplant
