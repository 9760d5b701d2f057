#pragma once

#include "footplant/io/document.h"
#include "footplant/result.h"

namespace footplant {

/// Adds each foot's contacts and speed to its ankle, as the animated custom properties `<foot>_contact`,
/// `<foot>_toe_still`, `<foot>_heel_still` and `<foot>_speed`. Properties of those names are replaced.
/// It has no effect unless `document.holds_curves()`.
void add_contact_curves(Document& document, const Result& result);

}  // namespace footplant
