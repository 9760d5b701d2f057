#pragma once

// A robot has one floor, and stands on it unless it falls or leans on something else. So its lowest sole shows at most
// frames how far the whole body floats or sinks.

#include "footplant/core/analysis/floor.h"

namespace footplant {

/// `scale` is that of the character, since gravity does not grow with the body.
[[nodiscard]] Standing find_standing(const Body& body, FloorMode mode, double scale);

/// The floor at `height`, and the lift that brings the planted soles to it. The body is not lifted where it is `held`.
[[nodiscard]] Floor fit_sole_floor(const SupportEstimate& support, double height, const Flags& held);

/// In radians. A sole that tilts by less is meant to be flat.
inline constexpr double nearly_flat = radians(5);

}  // namespace footplant
