// The steps of a gait, from the round that each foot makes: forward while it is high, and back while it is low. That
// holds in a stylised cycle too, whose feet may touch for one frame, stay over the floor, or keep to no one speed.
#pragma once

#include "footplant/core/analysis/features.h"
#include "footplant/core/analysis/loop.h"

namespace footplant {

/// From one forward swing of a foot to the next.
struct Stride {
    FrameRange frames;  ///< Those in which the foot is near the floor, outside the middle half of the swings.
    FrameRange step;    ///< Those in which the sole is at its lowest.
};

struct Gait {
    std::vector<std::vector<Stride>> strides;  ///< By leg. Empty if the motion is no gait.
    Path forward;                              ///< By leg, the direction of its swing.

    [[nodiscard]] bool exists() const { return !strides.empty(); }
};

/// For a loop, or a take of a few seconds in place. `soles` are heights over the floor, by leg and frame.
[[nodiscard]] Gait find_gait(const Body& body, const Loop& loop, const std::vector<Signal>& soles);

/// Has each foot look to be resting as it goes back in a step, and at no time in mid-swing.
void rest_by_gait(ContactFeatures& features, const Gait& gait);

/// One step for each of `strides`, which takes in the `steps` that its contacts show.
[[nodiscard]] Plants one_step_a_stride(const std::vector<Stride>& strides, const Plants& steps);

}  // namespace footplant
