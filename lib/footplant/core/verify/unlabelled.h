#pragma once

// Measures that need no labels, so that a plant which the detector missed cannot hide from them.

#include "footplant/core/motion/body.h"

namespace footplant {

/// A weighted mean, kept as its terms so that its worst part can be found. Term `i` begins at sample `i`.
struct WeightedSamples {
    Signal values;
    Signal weights;

    [[nodiscard]] double weight() const;
    [[nodiscard]] double mean() const;
};

/// Of a body over still ground, sampled at about 30 Hz.
struct UnlabelledMeasures {
    int stride = 1;  ///< Frames from one sample to the next.
    /// The speed of the slowest toe or heel, while a toe is down: a body that is not falling stands on something, and
    /// that thing is still.
    WeightedSamples support;
    /// The speed of the toes by their nearness to the floor, after Zhang et al., "Mode-adaptive neural networks for
    /// quadruped motion control" (2018).
    WeightedSamples skate;
    WeightedSamples jerk;
    std::vector<Signal> pops;  ///< By leg, the angular acceleration of its knee.
    double drift = 0;          ///< How far the feet are carried while none of them swings.
};

/// The samples begin at frame `first`. Lengths are divided by `size`. For a robot, `on_feet` has per frame whether
/// its feet bear it, which says better than their heights when they are down.
[[nodiscard]] UnlabelledMeasures measure_unlabelled(const Body& body, const Flags& on_feet = {}, int first = 0,
                                                    double size = 1);

}  // namespace footplant
