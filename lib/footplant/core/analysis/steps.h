#pragma once

#include <vector>

#include "footplant/core/analysis/contacts.h"

namespace footplant {

/// Per leg, when the foot touches the ground, from first touch to last, as a force plate would see it.
/// `slip` is the velocity per interval that the ground seems to have.
[[nodiscard]] std::vector<Plants> find_steps(const Body& body, const Contacts& contacts, const Path& slip);

}  // namespace footplant
