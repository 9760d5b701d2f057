#pragma once

#include "footplant/core/analysis/support.h"

namespace footplant {

/// The contacts of a robot on its floor. `body` is without its wander. Some foot is planted in each interval in which
/// the feet bear it.
[[nodiscard]] Contacts track_soles(const Body& body, const SupportEstimate& support);

}  // namespace footplant
