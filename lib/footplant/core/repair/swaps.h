#pragma once

#include "footplant/core/motion/body.h"

namespace footplant {

/// The runs of frames in which a biped's legs have traded places, and then traded back within a second.
[[nodiscard]] std::vector<FrameRange> find_swaps(const Body& body);

}  // namespace footplant
