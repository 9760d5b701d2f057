#pragma once

#include <string>

#include "footplant/result.h"

namespace footplant {

/// The contact report, as data/contacts.schema.json describes it. Always valid UTF-8, with one contact to a line.
[[nodiscard]] std::string report_json(const Result& result);

}  // namespace footplant
