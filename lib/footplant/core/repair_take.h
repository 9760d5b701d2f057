#pragma once

#include "footplant/core/repair/repairs.h"

namespace footplant {

/// Without `options.repair` it only finds which frames the gaps hide. With it, the pelvis and its descendants are
/// repaired. Then, under LoopMode::close, the cycles are closed. `read` gives the take with some joints loaded. Throws
/// Error, beginning with `place`, if the ranges do not fit.
[[nodiscard]] Repairs repair_take(const BodyModel& model, const TakeInfo& info, const TakeOptions& options,
                                  const std::string& place,
                                  const std::function<Clip(const std::vector<int>& joints)>& read);

}  // namespace footplant
