#pragma once

#include "footplant/core/analysis/damage.h"
#include "footplant/core/analysis/ground.h"

namespace footplant {

/// Rise per metre. Less is the tilt of a capture stage, or drift.
inline constexpr double gentlest_slope = 0.03;
/// m by which two plants on one level may differ, if plants keep their height.
inline constexpr double height_noise = 0.025;

/// The place of one toe plant.
struct Foothold {
    int leg = 0;
    FrameRange frames;
    Vec3 place = Vec3::Zero();  ///< Less the leg's clearance.
    double drifted = 0;         ///< How far the ground has seemed to rise by then.
    double weight = 0;
    double level = 0;  ///< The height that `place` should have, less the gradient's part.
};

/// What the feet stand on.
struct Terrain {
    std::vector<Foothold> footholds;  ///< By the time that they begin.
    /// By leg and frame, how far a planted toe's height is to be trusted: most when the foot is at rest. Otherwise
    /// zero.
    std::vector<Signal> firmness;
    Vec3 gradient = Vec3::Zero();  ///< Rise per metre, if all of it is one slope.
    bool leans = false;            ///< The body leans with that slope: it is the tilt of a camera.
    bool drifts = false;           ///< The one level rises or sinks steadily, in error.
    double main_level = 0;
    Signal clearances;  ///< By leg, how far over a level its toe rests.
};

/// Tells stairs, ramps and a tilted camera from a body that floats or sinks. Terrain changes a toe's height between
/// plants, and drift changes it during them too. The stage and the feet of capture that `is_rigged` may be a little
/// off.
[[nodiscard]] Terrain find_terrain(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                                   const Ground& ground, const Damage& damage, bool is_rigged);

}  // namespace footplant
