#include "footplant/batch/outcome_json.h"

#include "footplant/io/encoding.h"
#include "footplant/report/warning_json.h"

namespace footplant::batch {
namespace {

Json warnings_to_json(const std::vector<Warning>& warnings) {
    Json list = Json::array();
    for (const Warning& warning : warnings) {
        list.push_back(warning_to_json(warning));
    }
    return list;
}

std::vector<Warning> warnings_from_json(const Json& list) {
    std::vector<Warning> warnings;
    for (const Json& json : list) {
        warnings.push_back(warning_from_json(json));
    }
    return warnings;
}

Json violation_to_json(const Violation& violation) {
    Json json;
    json["measure"] = violation.measure;
    json["value"] = rounded_for_report(violation.value);
    json["budget"] = violation.budget;
    json["foot"] = as_utf8(violation.worst.foot);
    json["frame"] = violation.worst.frame;
    json["start"] = violation.worst.frames.start;
    json["end"] = violation.worst.frames.end;
    return json;
}

Json take_to_json(const TakeSummary& take) {
    Json json;
    json["name"] = as_utf8(take.name);
    if (!take.character.empty()) {
        json["character"] = as_utf8(take.character);
    }
    json["motion"] = take.motion;
    json["loop"] = take.loop;
    json["frames"] = take.frames;
    json["contacts"] = take.contacts;
    for (const auto& [name, measure] : summary_measures) {
        json[std::string(name) + "_before"] = rounded_for_report(take.before.*measure);
        if (take.after) {
            json[std::string(name) + "_after"] = rounded_for_report((*take.after).*measure);
        }
    }
    if (take.after) {
        json["root_move"] = rounded_for_report(take.after->root_move);
        json["changed"] = take.changed;
        json["outcome"] = take.outcome;
    }
    if (!take.reason.empty()) {
        json["reason"] = take.reason;
    }
    if (take.corrected) {
        json["corrected"] = true;
    }
    json["warnings"] = warnings_to_json(take.warnings);
    for (const Violation& violation : take.violations) {
        json["over_budget"].push_back(violation_to_json(violation));
    }
    return json;
}

Measures measures_from_json(const Json& json, const std::string& ending) {
    Measures measures{.root_move = json.value("root_move", 0.0)};
    for (const auto& [name, measure] : summary_measures) {
        const Json& value = json.at(name + ending);
        measures.*measure = value.is_null() ? not_measured : value.get<double>();
    }
    return measures;
}

TakeSummary take_from_json(const Json& json) {
    return {.name = json.at("name"),
            .character = json.value("character", ""),
            .motion = json.at("motion"),
            .loop = json.at("loop"),
            .frames = json.at("frames"),
            .contacts = json.at("contacts"),
            .before = measures_from_json(json, "_before"),
            .after = json.contains("changed") ? std::optional(measures_from_json(json, "_after")) : std::nullopt,
            .changed = json.value("changed", false),
            .outcome = json.value("outcome", ""),
            .reason = json.value("reason", ""),
            .corrected = json.value("corrected", false),
            .warnings = warnings_from_json(json.at("warnings"))};
}

}  // namespace

Json summary_to_json(const ClipSummary& summary) {
    Json json;
    json["takes"] = Json::array();
    for (const TakeSummary& take : summary.takes) {
        json["takes"].push_back(take_to_json(take));
    }
    json["warnings"] = warnings_to_json(summary.warnings);
    return json;
}

ClipSummary summary_from_json(const Json& json) {
    ClipSummary summary{.warnings = warnings_from_json(json.at("warnings"))};
    for (const Json& take : json.at("takes")) {
        summary.takes.push_back(take_from_json(take));
    }
    return summary;
}

}  // namespace footplant::batch
