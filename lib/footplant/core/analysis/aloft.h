#pragma once

#include "footplant/core/analysis/support.h"

namespace footplant {

/// Per frame, whether the body flies, swims or hangs. One that stays up without falling stands on something, unless
/// its legs or its file say otherwise. `support` needs its features, its gait and its posture, and `soles` are the
/// `sole_heights`.
[[nodiscard]] Flags aloft_frames(const Body& body, const SupportEstimate& support, const TakeContext& context,
                                 const std::vector<Signal>& soles);

}  // namespace footplant
