#pragma once

// Where a body rests on more than its feet, and so must not be moved.

#include "footplant/motion/body.h"

namespace footplant {

/// Per frame, whether the body is off its feet: it lies, crawls, kneels, sits, swims or stands on its hands.
[[nodiscard]] Flags find_off_feet(const Body& body);

/// Per frame, whether a hand rests on something: it stays where it is while the body or the feet move.
[[nodiscard]] Flags find_resting_hands(const Body& body);

}  // namespace footplant
