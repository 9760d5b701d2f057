#pragma once

// What decides a label where speed alone does not.

#include "footplant/core/analysis/slip.h"

namespace footplant {

/// Closes the short breaks in a plant in which the point neither lifts nor gets far.
void bridge_glitches(Flags& still, const Path& point, const Slip& slip, double dt);

/// Labels a toe that comes down to the floor and mostly stops, but never gets as slow as a plant should: a fast run,
/// or a foot keyed by hand. In a `cycle` all of that time is a plant; otherwise only its slowest part is.
void add_footfalls(Flags& still, const Path& toe, const Path& velocity, const ContactFeatures& features,
                   const Slip& slip, bool cycle);

/// A body that is off its feet, or on its way there, has contacts only where they are beyond doubt.
void doubt_off_feet(Flags& still, const Path& point, const Path& velocity, const Flags& off_feet, double dt);

/// Drops an interval at the end of a plant that is much faster than the steady ones within: the foot left during it.
void sharpen_ends(Flags& still, const Path& velocity);

/// Drops an interval at the end of a plant that is not quite still itself, and lies next to a very fast one.
void trim_fast_ends(Flags& still, const Path& velocity, const Slip& slip);

/// Keeps plants that are already exact from growing, so that cleaning a clip twice is as cleaning it once.
void keep_exact(FootStillness& foot, const LegPath& leg, const Signal& resting, double dt);

/// Takes the label off a point that is slow but is meant to move: the tail of a skid, a foot that is drawn over the
/// floor or slowly raised, and the end of a foot that pivots or rolls about the other. What tells these from an error
/// is how far they get.
void release_intended_moves(Stillness& stillness, const Body& body, const ContactFeatures& features, const Slip& slip);

/// Takes the labels off feet that are still but stand on nothing: held in the air, at the top of a jump, or dangling.
/// It needs no floor, so it holds on stairs: a foot is on something if it bears the body, or is level with one that
/// does.
void release_unsupported(Stillness& stillness, const Body& body, const ContactFeatures& features);

}  // namespace footplant
