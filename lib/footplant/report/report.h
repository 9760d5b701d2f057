#pragma once

#include <string>

#include "footplant/options.h"

namespace footplant {

/// The contact report, as data/contacts.schema.json describes it. Always valid UTF-8, with one contact to a line.
[[nodiscard]] std::string report_json(const Result& result, const Spread& spread = {});

}  // namespace footplant
