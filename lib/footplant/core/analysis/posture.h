#pragma once

// Where a body rests on more than its feet, and so must not be moved.

#include <vector>

#include "footplant/core/motion/body.h"

namespace footplant {

/// Per frame.
struct OffFeet {
    Flags body;               ///< It lies, crawls, kneels, sits, swims or stands on its hands.
    std::vector<Flags> legs;  ///< The same, but not for the upright leg of a body that is down on one knee.
};

/// Per frame, what must stay exactly as it is.
struct PinnedFrames {
    Flags pelvis;
    std::vector<Flags> legs;
    bool keeps_path = false;  ///< The pelvis may move only up and down.
};

[[nodiscard]] OffFeet find_off_feet(const Body& body);

/// Per frame, whether a hand rests on something: it stays where it is while the body or the feet move.
[[nodiscard]] Flags find_resting_hands(const Body& body);

}  // namespace footplant
