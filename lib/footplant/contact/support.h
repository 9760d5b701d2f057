#pragma once

#include "footplant/contact/contacts.h"
#include "footplant/contact/cues.h"

namespace footplant {

/// Takes the labels off feet that are still but stand on nothing: held in the air, at the top of a jump, or dangling.
/// It needs no floor, so it holds on stairs: a foot is on something if it bears the body, or is level with one that
/// does.
void release_unsupported(Stillness& stillness, const Body& body, const Cues& cues);

}  // namespace footplant
