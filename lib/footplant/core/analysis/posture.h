#pragma once

// Where a body rests on more than its feet, and so must not be moved.

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// m over the floor, from which a hip does not lie on it and a foot is not near it.
inline constexpr double off_the_floor = 0.2;

/// Per frame.
struct OffFeet {
    Flags body;               ///< It lies, crawls, kneels, sits, swims or stands on its hands.
    std::vector<Flags> legs;  ///< The same, but not for the upright leg of a body that is down on one knee.
    Flags falls;              ///< The same as `body`, and the time in which it goes down.
    Flags hands;              ///< See `resting_hands`.
};

/// Per frame, whether a hand stays where it is while the body or the feet move.
[[nodiscard]] Flags resting_hands(const Body& body);

/// It leaves out the hands, and a seat unless it `may_sit`.
[[nodiscard]] OffFeet find_off_feet(const Body& body, bool may_sit);

}  // namespace footplant
