#pragma once

// How far the body, and then each leg, must move for the feet to meet the surface that supports them.

#include "footplant/core/analysis/support.h"

namespace footplant {

/// m over the floor that a swinging toe keeps.
inline constexpr double toe_clearance = 0.028;

/// The floor under one leg, per frame. A robot's on a known floor has only `stand` and `skin`.
struct LegFloor {
    Signal stand;  ///< The height of its toe when planted.
    // The heights below which each point is in the floor.
    Signal toe;
    Signal heel;
    Signal tip;
    Signal settle;   ///< How far the leg should raise its planted toe once the body is lifted. Mostly zero.
    Signal lowest;   ///< The least that it may raise its toe. Positive if that is through the floor.
    Signal cleared;  ///< What `lowest` would be were every dragging toe given its whole clearance.
    Signal skin;     ///< The height below which its skin is in the floor. Empty with no skin.
};

struct Floor {
    std::vector<LegFloor> legs;    ///< Empty if nothing is ever planted.
    Signal lift;                   ///< Per frame, how far the whole body must rise for its feet to meet the floor.
    double height = 0;             ///< Of planted toes on the main level; on a slope, at the first plant.
    Signal levels;                 ///< Ascending.
    Vec3 gradient = Vec3::Zero();  ///< Of the slope that was found, in rise per metre.
    bool flattens = false;         ///< That slope, and any steps, are to be taken out.
    bool leaves_heights = true;
};

/// `height` is for FloorMode::fixed. The body is not lifted in frames that are `held`.
[[nodiscard]] Floor fit_floor(const SupportEstimate& support, const TakeContext& context, FloorMode mode, double height,
                              const Flags& held, Motion motion);

}  // namespace footplant
