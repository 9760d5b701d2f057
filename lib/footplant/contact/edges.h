#pragma once

// Mends to the labels of one foot that its speed alone does not settle.

#include "footplant/contact/slip.h"

namespace footplant {

/// Closes the short breaks in a plant in which the point neither lifts nor gets far.
void bridge_glitches(Flags& still, const Path& point, const Slip& slip, double dt);

/// Labels a toe that comes down to the floor and mostly stops, but never gets as slow as a plant should: a fast run,
/// or a foot keyed by hand. In a `cycle` all of that time is a plant; otherwise only its slowest part is.
void add_footfalls(Flags& still, const Path& toe, const Path& velocity, const Cues& cues, const Slip& slip, bool cycle);

/// A body that is off its feet, or on its way there, has contacts only where they are beyond doubt.
void doubt_off_feet(Flags& still, const Path& point, const Path& velocity, const Flags& off_feet, double dt);

/// Drops an edge at the end of a plant that is much faster than the steady ones within: the foot left during it.
void sharpen_ends(Flags& still, const Path& velocity);

/// Drops an edge at the end of a plant that is not quite still itself, and lies next to a very fast one.
void trim_fast_ends(Flags& still, const Path& velocity, const Slip& slip);

/// Keeps plants that are already exact from growing, so that cleaning a clip twice is as cleaning it once.
void keep_exact(FootStillness& foot, const LegPath& leg, const Signal& resting, double dt);

}  // namespace footplant
