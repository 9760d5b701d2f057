#pragma once

#include "footplant/core/repair/repairs.h"

namespace footplant {

/// Adds each gap of the take to `repairs`, with a warning: as filled if it is short and its frames are `editable`, and
/// otherwise as unknown. The readers have already interpolated the values.
void classify_gaps(Repairs& repairs, const BodyModel& model, const TakeInfo& info, double fps, const Flags& editable);

}  // namespace footplant
