#pragma once

#include "footplant/core/repair/repairs.h"

namespace footplant {

/// The pelvis, its ancestors and its descendants.
[[nodiscard]] std::vector<int> repaired_joints(const BodyModel& model);

/// Repairs swapped legs, pops and jitter in those, which `clip` must have loaded. Only `editable` frames change.
[[nodiscard]] Repairs repair_tracking_errors(const BodyModel& model, const Clip& clip, double dt,
                                             const Flags& editable);

}  // namespace footplant
