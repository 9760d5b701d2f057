#pragma once

// The detector of Daniel Holden, "Inverse Kinematics and Foot Locking".

#include "footplant/core/analysis/contacts.h"
#include "footplant/options.h"

namespace footplant {

/// Labels a point planted where it is slow and low, by a majority vote at 60 Hz. It suits clean capture.
[[nodiscard]] Contacts threshold_contacts(const Body& body, const ThresholdOptions& options = {});

}  // namespace footplant
