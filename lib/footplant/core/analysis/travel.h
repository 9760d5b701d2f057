#pragma once

#include "footplant/core/analysis/loop.h"

namespace footplant {

/// A body's way over the ground, without its sway.
struct Travel {
    Path path;              ///< Horizontal, per frame, from the pelvis's first place. Empty if it does not travel.
    double speed = 0;       ///< The mean along that path.
    bool is_steady = true;  ///< It keeps to one velocity.
};

/// `body` is the clip's own frames.
[[nodiscard]] Travel travel_of(const Body& body, const Loop& loop);

}  // namespace footplant
