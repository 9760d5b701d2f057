#pragma once

#include "footplant/contact/contacts.h"

namespace footplant {

/// Finds the contacts of a clip that may already slide: it tracks how the ground seems to move, and labels each toe
/// and heel against that. `body` stands on still ground; an in-place clip is first carried over its own.
[[nodiscard]] Contacts track_contacts(const Body& body);

}  // namespace footplant
