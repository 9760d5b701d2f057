#pragma once

// What resting hands, knees, elbows and the seat mean for the root, which carries them.

#include "footplant/core/analysis/support.h"

namespace footplant {

/// Per frame.
struct Leaning {
    Flags rests;      ///< Some part rests.
    Flags rides;      ///< One that may not be posed rests, or soon will, so that the root must not sway.
    Flags is_braced;  ///< A hand rests over the floor, on something whose place matters.
    Signal share;     ///< Of the slip, as much as the root may take up with no such part sliding more for it.
};

/// `body` is over still ground. `limbs` are those that may be posed.
[[nodiscard]] Leaning find_leaning(const Body& body, const Support& support, Limbs limbs);

}  // namespace footplant
