#pragma once

#include "footplant/core/analysis/context.h"

namespace footplant {

/// Per frame, whether the body has nothing under its feet: it flies, swims, hangs, falls, or climbs in place. A jump is
/// left to the detector.
[[nodiscard]] Flags find_airborne(const Body& body, const TakeContext& context);

}  // namespace footplant
