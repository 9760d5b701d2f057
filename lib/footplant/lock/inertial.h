#pragma once

#include "footplant/lock/targets.h"

namespace footplant {

/// What a game would get by running an InertialLock on each toe. The pelvis does not move.
[[nodiscard]] Targets inertial_targets(const Body& body, const Footing& footing, const InertialOptions& options = {});

}  // namespace footplant
