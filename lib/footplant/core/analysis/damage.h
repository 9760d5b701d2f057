#pragma once

// How far a clip is from sound capture. The less, the more of it is taken to be true.

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// The numbers run from 0 for sound capture to 1.
struct Damage {
    double slide = 0;
    double roughness = 0;   ///< The feet each go their own way,
    double coarseness = 0;  ///< so far that their heights are no better than a guess.
    double dragging = 0;    ///< The share of their clearance that toes which drag are to get.
    bool is_exact = false;  ///< Its plants do not slide at all: it was keyed, or has been cleaned.
    bool is_keyed = false;  ///< They do not tremble in height, so their heights are meant.

    /// It is capture that has been cleaned. What one pass let stand, a second must not take up.
    [[nodiscard]] bool is_cleaned() const { return is_exact && !is_keyed; }
};

/// `slip` and `held` are per interval.
[[nodiscard]] Damage assess_damage(const Body& body, const Stillness& stillness, const Path& slip, const Flags& held);

}  // namespace footplant
