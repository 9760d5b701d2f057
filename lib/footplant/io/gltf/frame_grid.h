#pragma once

#include <vector>

#include "footplant/io/gltf/sampler.h"

namespace footplant::gltf {

/// The evenly spaced frames of an animation. glTF has only key times, so the rate is found from them.
struct FrameGrid {
    double start = 0;  ///< In seconds.
    double fps = 0;
    double frames = 1;  ///< A whole number, which may be too large for an int.
    KeyTimes densest;   ///< The times of the sampler that has the most keys.

    /// Exactly the time of a key of the densest sampler, if one is near. Always a value that a float can hold.
    [[nodiscard]] double time(int frame) const;
};

/// A grid from the first key to the last. It has every key on a frame if a usual rate does that; and it is never so
/// coarse, for keys that are far apart, that a footstep would fall between frames.
[[nodiscard]] FrameGrid find_frame_grid(const std::vector<KeyTimes>& samplers);

}  // namespace footplant::gltf
