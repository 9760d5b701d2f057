#pragma once

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/features.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

/// Finds the contacts of a clip that may already slide: it tracks how the ground seems to move, and labels each toe
/// and heel against that. `body` stands on still ground; an in-place clip is first moved over its own.
/// The feet of a `cycle` are taken to be keyed by hand, and so to keep no steady speed. If it
/// `doubts_rate`, a gait that is implausibly slow is labelled as if it were quicker.
[[nodiscard]] Contacts track_contacts(const Body& body, const ContactFeatures& features, const OffFeet& off_feet,
                                      bool cycle, bool doubts_rate);

/// About how many times too slow the gait is, if no body could walk or run at its pace: the sign of a wrong frame
/// rate. It is under 1 for a gait that is too quick, and exactly 1 for any that is plausible.
[[nodiscard]] double implausible_slowness(const Body& body, const Contacts& contacts);

}  // namespace footplant
