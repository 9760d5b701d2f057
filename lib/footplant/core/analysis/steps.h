#pragma once

#include "footplant/core/analysis/features.h"

namespace footplant {

/// When a foot touches the ground, from first touch to last, as a force plate would see it. `slip` is the velocity per
/// interval that the ground seems to have.
[[nodiscard]] Plants find_steps(const Body& body, int leg, const FootContacts& contacts, double flat_heel,
                                const Path& slip);

}  // namespace footplant
