#pragma once

#include "footplant/preview/packing.h"
#include "footplant/preview/scene.h"

namespace footplant::preview {

inline constexpr double length_step = 1e-4;  ///< In metres, for legs of the reference length.
inline constexpr double speed_step = 1e-4;   ///< In m/s.
inline constexpr double bend_step = 0.05;    ///< In degrees.
inline constexpr double turn_step = 1e-5;    ///< In radians.

/// All that changes over a take. First x, y and z of each bone; then the heel speed, toe speed and knee bend of each
/// leg; then the speed of each support; then, if it was changed, what cleaning added to each of those; and last x, z
/// and turn of the ground, if it moves. Speeds are taken before rounding, so they are as fine at any frame rate.
[[nodiscard]] std::vector<Series> series_of(const Scene& scene);

}  // namespace footplant::preview
