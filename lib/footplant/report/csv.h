#pragma once

#include <string>

#include "footplant/result.h"

namespace footplant {

/// One row per toe contact, heel contact and step, in UTF-8 with the byte-order mark that spreadsheets look for.
/// No name in it can be taken for a formula.
[[nodiscard]] std::string contacts_csv(const Result& result);

}  // namespace footplant
