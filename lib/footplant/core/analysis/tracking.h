#pragma once

// The contacts of all the feet, decoded together by Viterbi's algorithm. docs/method.md explains the costs.

#include "footplant/core/analysis/ground.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

/// Finds the contacts of a clip that may already slide, against `ground`. Frames that are `airborne` have none.
[[nodiscard]] Contacts track_contacts(const Body& body, const ContactFeatures& features, const Ground& ground,
                                      const OffFeet& off_feet, const Flags& airborne, bool is_placed,
                                      const Spread& spread);

}  // namespace footplant
