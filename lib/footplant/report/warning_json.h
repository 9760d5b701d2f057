#pragma once

// A warning has one form in JSON, for the report, the summary and the cache.

#include <nlohmann/json.hpp>

#include "footplant/error.h"
#include "footplant/io/encoding.h"

namespace footplant {

/// With its frames in seconds too, if `fps` is above zero.
[[nodiscard]] inline nlohmann::ordered_json warning_to_json(const Warning& warning, double fps = 0) {
    nlohmann::ordered_json json = {{"code", warning.code}, {"message", as_utf8(warning.message)}};
    if (warning.end > warning.start) {
        json["start"] = warning.start;
        json["end"] = warning.end;
        if (fps > 0) {
            json["start_seconds"] = rounded_for_report(warning.start / fps);
            json["end_seconds"] = rounded_for_report(warning.end / fps);
        }
    }
    if (!warning.foot.empty()) {
        json["foot"] = as_utf8(warning.foot);
    }
    return json;
}

template <typename AnyJson>
[[nodiscard]] Warning warning_from_json(const AnyJson& json) {
    return {json.at("code"), json.at("message"), json.value("start", 0), json.value("end", 0), json.value("foot", "")};
}

}  // namespace footplant
