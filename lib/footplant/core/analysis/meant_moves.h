#pragma once

#include "footplant/core/analysis/ground.h"

namespace footplant {

/// Per interval, the points that are slow enough to be in error, but get too far: the feet skid with the body, or one
/// is drawn over the floor, or turns about its other end.
[[nodiscard]] Stillness find_meant_moves(const Body& body, const ContactFeatures& features, const Ground& ground);

}  // namespace footplant
