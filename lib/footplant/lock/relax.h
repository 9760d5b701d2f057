#pragma once

// The offline solver of Daniel Holden, "Inverse Kinematics and Foot Locking".

#include "footplant/lock/targets.h"

namespace footplant {

/// Treats the pelvis and the toes of every frame as particles, and relaxes their constraints one by one.
/// `weights` say per leg and frame how firmly the toe is planted, 0 to 1.
[[nodiscard]] Targets relax_targets(const Body& body, const Footing& footing, const std::vector<Signal>& weights,
                                    const RelaxOptions& options = {});

}  // namespace footplant
