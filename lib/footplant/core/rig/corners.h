#pragma once

#include "footplant/core/rig/parameterization.h"

namespace footplant {

/// The sites by which the skin of `leg` meets the floor in `frames`. At each frame they are the lowest vertex of the
/// foot, those that would be lowest were it tilted each way, and the same for the shin. There are none with no skin.
[[nodiscard]] std::vector<ContactSite> corners_of(const BodyModel& model, const Clip& clip, FrameRange frames,
                                                  const Leg& leg);

}  // namespace footplant
