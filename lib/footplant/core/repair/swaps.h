#pragma once

#include "footplant/core/motion/body.h"

namespace footplant {

/// The runs of frames in which a biped's legs are swapped, and then swap back within a second.
[[nodiscard]] std::vector<FrameRange> find_swaps(const Body& body);

}  // namespace footplant
