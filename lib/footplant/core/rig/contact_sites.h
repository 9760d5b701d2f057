#pragma once

#include "footplant/core/rig/body_model.h"

namespace footplant {

/// The sites of `leg` in `frames`: those of `leg_sites`, or a robot's knee and the points of its sole. A leg with a
/// skin has its corners too. At each frame they are the lowest vertex of the foot, those that would be lowest were it
/// tilted each way, and the same for the shin.
[[nodiscard]] std::vector<ContactSite> sites_of_leg(const BodyModel& model, const Clip& clip, FrameRange frames,
                                                    const Leg& leg);

}  // namespace footplant
