#include "footplant/report/record.h"

#include <nlohmann/json.hpp>

#include "footplant/io/encoding.h"

namespace footplant {
namespace {

std::optional<Worst> recorded_worst(const nlohmann::json& json) {
    if (json.is_null()) {
        return std::nullopt;
    }
    return Worst{json.at("foot"), json.at("frame"), {json.at("start"), json.at("end")}, json.at("value")};
}

Measures recorded_measures(const nlohmann::json& json) {
    return {.slide = json.at("slide"),
            .heel_slide = json.at("heel_slide"),
            .penetration = json.at("penetration"),
            .pop = json.at("pop"),
            .worst_slide = recorded_worst(json.at("worst")),
            .worst_penetration = recorded_worst(json.at("worst_penetration")),
            .worst_pop = recorded_worst(json.at("worst_pop")),
            .support = json.at("support"),
            .skate = json.at("skate"),
            .jerk = json.at("jerk"),
            .worst_support = recorded_worst(json.at("worst_support"))};
}

}  // namespace

std::optional<Result> cleaning_record(std::string_view bytes) try {
    const auto report = nlohmann::json::parse(saved_text(bytes));
    Result record{.clip_digest = report.at("digests").at("clip"),
                  .settings_digest = report.at("digests").at("settings")};
    for (const nlohmann::json& entry : report.at("takes")) {
        TakeResult& take = record.takes.emplace_back();
        take.index = entry.at("index");
        take.character = entry.value("character", "");
        take.before = recorded_measures(entry.at("before"));
    }
    return record;
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

bool tells_of_cleaning(std::string_view bytes) {
    const auto report = nlohmann::json::parse(saved_text(bytes), nullptr, false);
    return report.contains("digests") || report.contains("/takes/0/after"_json_pointer);
}

std::string source_in_report(std::string_view bytes) {
    const auto report = nlohmann::json::parse(saved_text(bytes), nullptr, false);
    return report.contains("source") && report["source"].is_string() ? report["source"].get<std::string>() : "";
}

}  // namespace footplant
