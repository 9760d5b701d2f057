#pragma once

// Contacts in, targets out. The last two are those of Daniel Holden, "Inverse Kinematics and Foot Locking".

#include "footplant/core/motion/spread.h"
#include "footplant/core/solve/targets.h"

namespace footplant {

/// Finds the smoothest, smallest offsets that keep planted toes and heels still, by least squares over the whole clip.
/// `holds` give per leg and interval the share of the sliding to take out. `path_stiffness` multiplies the
/// weight that keeps the pelvis to its path.
[[nodiscard]] Targets direct_targets(const Body& body, const ContactConstraints& constraints,
                                     const std::vector<Signal>& holds, double path_stiffness, const Spread& spread);

/// Treats the pelvis and the toes of every frame as particles, and relaxes their constraints one by one.
/// `weights` say per leg and frame how firmly the toe is planted, 0 to 1.
[[nodiscard]] Targets relax_targets(const Body& body, const ContactConstraints& constraints,
                                    const std::vector<Signal>& weights, const RelaxOptions& options = {});

/// What a game would get by running an InertialLock on each toe. The pelvis does not move.
[[nodiscard]] Targets inertial_targets(const Body& body, const ContactConstraints& constraints,
                                       const InertialOptions& options = {});

}  // namespace footplant
