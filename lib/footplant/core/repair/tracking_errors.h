#pragma once

#include "footplant/core/repair/repairs.h"

namespace footplant {

/// The pelvis, the joints above it, and all that hangs from it.
[[nodiscard]] std::vector<int> repaired_joints(const BodyModel& model);

/// Mends swapped legs, pops and jitter in those, which `clip` must have loaded. Only frames that are `free` change.
[[nodiscard]] Repairs repair_tracking_errors(const BodyModel& model, const Clip& clip, double dt, const Flags& free);

}  // namespace footplant
