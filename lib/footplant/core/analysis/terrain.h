#pragma once

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/features.h"

namespace footplant {

/// Rise per metre. Less is the tilt of a capture stage, and not worth a word.
inline constexpr double gentlest_slope = 0.03;

struct TerrainOptions {
    double height_noise = 0.025;    ///< m by which two plants on one level may differ, if plants keep their height.
    double per_rise = 1.5;          ///< s. Times the rate at which plants do rise or sink, it adds to that,
    double lowest_sure_step = 0.1;  ///< m, up to this.
    double greatest_bias = 0.02;    ///< m by which one toe of a capture may rest higher than the mean of all.
    double least_span = 0.2;        ///< m that the plants must spread along a direction to show a slope in it.
    double steepest_slope = 0.45;   ///< Rise per metre.
    double lowest_stair = 0.13;     ///< m
    double stage_tilt = 0.009;      ///< Rise per metre that the floor of a capture stage may have,
    double stage_rise = 0.05;       ///< m, and in all.
};

/// The place of one toe plant.
struct Foothold {
    int leg = 0;
    FrameRange frames;
    Vec3 place = Vec3::Zero();  ///< Less the leg's bias.
    double time = 0;
    double rise = 0;  ///< How fast the whole sole rises meanwhile, in m/s.
    double weight = 0;
    double level = 0;  ///< The height that the toe should have there, less the gradient's part and the leg's bias.
};

/// What the feet stand on.
struct Terrain {
    Vec3 gradient = Vec3::Zero();     ///< Rise per metre, if all of it is one slope.
    bool leans = false;               ///< The body leans with it.
    std::vector<Foothold> footholds;  ///< By the time that they begin.
    Signal biases;  ///< By leg, how much higher than the others its toe rests: feet are seldom calibrated alike.
    double main_level = 0;
    Signal levels;  ///< Ascending.
};

/// Per frame, how far a planted toe's height is to be trusted: most when the foot is at rest. Zero if it is not
/// planted.
[[nodiscard]] Signal firmness_of(const FootFeatures& foot, const Plants& toe_plants);

/// Tells stairs, ramps and a tilted camera from a body that floats or sinks. Terrain changes a toe's height between
/// plants, and an error changes it during them.
[[nodiscard]] Terrain find_terrain(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                                   const std::vector<Signal>& firmness, const TerrainOptions& options = {});

}  // namespace footplant
