#pragma once

#include <string>
#include <vector>

#include "footplant/core/motion/body.h"

namespace footplant {

/// Fewer frames than this are a pose, not a motion.
inline constexpr int shortest_segment = 3;

/// The parts of a take that are each treated as a clip, in order: `ranges`, or else all of it, in either case less a
/// rest pose at frame 0. Throws Error, beginning with `place`, if the ranges do not fit. Adds a warning for what it
/// leaves out.
[[nodiscard]] std::vector<FrameRange> segments_of(const Body& take, std::vector<FrameRange> ranges,
                                                  const std::string& place, std::vector<Warning>& warnings);

}  // namespace footplant
