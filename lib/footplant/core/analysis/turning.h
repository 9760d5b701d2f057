// A turn whose rotation was taken out of the root leaves the hips facing one way, over a ground that turns.
#pragma once

#include "footplant/core/analysis/features.h"

namespace footplant {

/// How a ground turns about the up axis.
struct Turning {
    Signal rates;            ///< Per interval, in radians per second. Empty if it does not.
    bool is_steady = false;  ///< It keeps to one rate.
};

/// From the feet that look to be resting. `own` are the intervals of one cycle, or all of them.
[[nodiscard]] Turning estimate_turning(const Body& body, const ContactFeatures& features, FrameRange own);

/// `estimate` fitted to the feet that are planted.
[[nodiscard]] Turning fit_turning(Turning estimate, const Body& body, const ContactFeatures& features,
                                  const Stillness& stillness);

}  // namespace footplant
