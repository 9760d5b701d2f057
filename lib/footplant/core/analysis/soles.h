#pragma once

#include <vector>

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// What one foot says about the height of the ground, per frame.
struct Sole {
    /// The height that the toe would have if the foot lay flat. A toe joint is seldom where the foot really bends,
    /// so it rises or dips by centimetres as the foot rolls.
    Signal height;
    /// How far to trust that: most when the foot is at rest, and zero when its toe is not planted.
    Signal firmness;
    double heel = 0;  ///< How far above the toe the heel of the flat foot is.
    double tip = 0;   ///< Likewise the tip of the toe.
};

[[nodiscard]] Sole sole_of(const LegPath& leg, const Plants& toe_plants, double dt);

}  // namespace footplant
