#pragma once

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// No biped takes strides this long in a cycle this slow, with its feet off the ground for so much of it. Nor does
/// any step this quickly.
struct GaitOptions {
    double long_stride = 1.2;     ///< m
    double slowest_cycle = 2.4;   ///< s
    double most_stance = 0.72;    ///< Of the cycle.
    double quickest_cycle = 0.3;  ///< s
};

/// About how many times too slow the gait is, if no body could walk or run at its pace: the sign of a wrong frame
/// rate. It is under 1 for a gait that is too quick, and exactly 1 for any that is plausible.
[[nodiscard]] double implausible_slowness(const Body& body, const Contacts& contacts, const GaitOptions& options = {});

}  // namespace footplant
