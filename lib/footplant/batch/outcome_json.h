#pragma once

// A ClipSummary has one form in JSON, for both `--json` and the cache.

#include <nlohmann/json.hpp>

#include "footplant/batch/outcome.h"

namespace footplant::batch {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json summary_to_json(const ClipSummary& summary);

/// Throws Json::exception if `json` is not what `summary_to_json` gives.
[[nodiscard]] ClipSummary summary_from_json(const Json& json);

}  // namespace footplant::batch
