#pragma once

#include "footplant/core/analysis/damage.h"
#include "footplant/core/analysis/terrain.h"
#include "footplant/options.h"

namespace footplant {

struct FloorOptions {
    double lift_time = 0.1;        ///< s over which the lift is smooth. It crosses a flight in a line.
    double natural_error = 0.015;  ///< m by which real floors and real toes err. It is left in sound clips.
    double deepest_dip = 0.035;    ///< m that a toe joint may dip as its foot rolls. Deeper is through the floor.
    double highest_tiptoe = 0.12;  ///< m that a foot which is mostly on tiptoe may lower its heel.
    double moving_floor = 0.12;  ///< m/s. Plants that all sink or rise so fast are on stairs that are climbed in place.
    double least_drop = 0.06;    ///< m. A body that sinks or rises as fast, by this and not twice it, does so in error.
    double clearance = 0.028;    ///< m over the floor that a dragging toe is raised to,
    double flight_clearance = 0.045;  ///< m, or while no foot is planted,
    double climb = 1;                 ///< but by no more than this share of its way from a plant.
    double slowest_swing = 0.3;       ///< m/s. A foot that is slower,
    double longest_swing = 1.5;       ///< s, or takes longer, is drawn over the floor.
    double furthest_raise = 0.04;     ///< m. More would be a crouch.
};

/// The floor under one leg, per frame.
struct LegFloor {
    Signal stand;  ///< The height of its toe when planted.
    // The heights below which each point is in the floor.
    Signal toe;
    Signal heel;
    Signal tip;
    Signal settle;    ///< How far the leg should raise its planted toe once the body is lifted. Mostly zero.
    Signal lowest;    ///< The least that it may raise its toe. Positive if that is through the floor.
    Signal cleared;   ///< What `lowest` would be were every dragging toe given its whole clearance.
    Signal firmness;  ///< See `firmness_of`.
};

struct Floor {
    std::vector<LegFloor> legs;  ///< Empty if nothing is ever planted.
    Signal lift;                 ///< Per frame, how far the whole body must rise for its feet to meet the floor.
    double height = 0;           ///< Of planted toes on the main level; on a slope, at the first plant.
    Signal levels;
    Vec3 gradient = Vec3::Zero();  ///< Of the slope that was found, in rise per metre.
    double roughness = 0;          ///< As requested.
    bool leans = false;            ///< The body leans with that slope: it is the tilt of a camera.
    bool flattens = false;         ///< That slope, and any steps, are to be taken out.
    bool leaves_heights = false;
};

struct FloorRequest {
    FloorMode mode = FloorMode::automatic;
    double height = 0;  ///< For FloorMode::fixed.
    Flags held;         ///< The frames in which the body is not lifted.
    Damage damage;
    bool travels = false;
};

[[nodiscard]] Floor fit_floor(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                              const FloorRequest& request, const FloorOptions& options = {});

}  // namespace footplant
