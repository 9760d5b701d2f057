#pragma once

#include "footplant/contact/slip.h"

namespace footplant {

/// Takes the label off a point that is slow but is meant to move: the tail of a skid, a foot that is drawn over the
/// floor or slowly raised, and the end of a foot that pivots or rolls about the other. What tells these from an error
/// is how far they get.
void release_intended_moves(Stillness& stillness, const Body& body, const Cues& cues, const Slip& slip);

}  // namespace footplant
