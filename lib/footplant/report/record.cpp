#include "footplant/report/record.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "footplant/io/encoding.h"
#include "footplant/report/names.h"
#include "footplant/report/warning_json.h"

namespace footplant {
namespace {

using RecordJson = nlohmann::json;

template <typename Enum, typename Names>
Enum recorded_choice(const RecordJson& json, const Names& names) {
    const auto name = std::ranges::find(names, json.get<std::string>());
    if (name == names.end()) {
        throw Error("an unknown name");
    }
    return static_cast<Enum>(name - names.begin());
}

template <typename Read>
auto recorded_list(const RecordJson& list, Read read) {
    std::vector<decltype(read(list))> items;
    std::transform(list.begin(), list.end(), std::back_inserter(items), read);
    return items;
}

FrameRange recorded_frames(const RecordJson& json) {
    return {json.at("start"), json.at("end")};
}

Interval recorded_interval(const RecordJson& json) {
    return {recorded_frames(json), json.value("wraps", false), json.value("cut_start", false),
            json.value("cut_end", false)};
}

Contact recorded_contact(const RecordJson& json) {
    return {recorded_interval(json), json.value("position", Point{}), json.value("confidence", 1.0)};
}

template <typename Read>
auto recorded_intervals(const RecordJson& list, int frames, Read read) {
    auto intervals = recorded_list(list, read);
    for (int earliest = 0; const FrameRange& interval : intervals) {
        if (interval.start < earliest || interval.end <= interval.start || interval.end > frames) {
            throw Error("intervals out of order");
        }
        earliest = interval.end;
    }
    return intervals;
}

/// Its joints have their names alone.
FootResult recorded_foot(const RecordJson& json, int frames) {
    const RecordJson& joints = json.at("joints");
    const auto joint = [&](const char* key) { return JointRef{.name = joints.at(key)}; };
    return {json.at("name"),
            joint("hip"),
            joint("knee"),
            joint("ankle"),
            joints.at("toe").is_null() ? std::nullopt : std::optional(joint("toe")),
            json.at("toe_offset"),
            recorded_intervals(json.at("toe"), frames, recorded_contact),
            recorded_intervals(json.at("heel"), frames, recorded_contact),
            recorded_intervals(json.at("steps"), frames, recorded_interval)};
}

std::optional<Worst> recorded_worst(const RecordJson& json) {
    if (json.is_null()) {
        return std::nullopt;
    }
    return Worst{json.at("foot"), json.at("frame"), recorded_frames(json), json.at("value")};
}

/// Release 0.2 wrote zero for what it could not measure.
Measures recorded_measures(const RecordJson& json, const TakeResult& take) {
    const auto measure = [&](const char* key, bool can_be_taken = true) {
        const RecordJson& value = json.at(key);
        return value.is_null() || (!can_be_taken && value == 0) ? not_measured : value.get<double>();
    };
    const auto has = [&](std::vector<Contact> FootResult::*part) {
        return std::ranges::any_of(take.feet, [&](const FootResult& foot) { return !(foot.*part).empty(); });
    };
    const bool is_on_ground = take.motion != Motion::airborne && take.frames > 1;
    return {.slide = measure("slide", has(&FootResult::toe)),
            .heel_slide = measure("heel_slide", has(&FootResult::heel)),
            .penetration = measure("penetration", take.floor.has_value()),
            .pop = measure("pop", take.frames > 1),
            .pose_change = json.at("pose_change"),
            .worst_slide = recorded_worst(json.at("worst")),
            .worst_penetration = recorded_worst(json.at("worst_penetration")),
            .worst_pop = recorded_worst(json.at("worst_pop")),
            .worst_pose_change = recorded_worst(json.at("worst_pose_change")),
            .support = measure("support", is_on_ground),
            .skate = measure("skate", is_on_ground),
            .jerk = measure("jerk", take.frames > 1),
            .root_move = json.value("root_move", 0.0),
            .worst_support = recorded_worst(json.at("worst_support")),
            .hand_slide = json.contains("hand_slide") ? measure("hand_slide") : not_measured,
            .rest_slide = json.contains("rest_slide") ? measure("rest_slide") : not_measured,
            .floor_gap = json.contains("floor_gap") ? measure("floor_gap") : not_measured,
            .past_limit = json.contains("past_limit") ? measure("past_limit") : not_measured,
            .worst_floor_gap = recorded_worst(json.value("worst_floor_gap", RecordJson())),
            .worst_past_limit = recorded_worst(json.value("worst_past_limit", RecordJson()))};
}

Analysis recorded_analysis(const RecordJson& json) {
    const RecordJson& floor = json.at("floor");
    return {recorded_choice<Motion>(json.at("motion"), motion_names),
            json.at("loop"),
            json.at("ends_pinned"),
            json.at("ground_speed"),
            json.at("ground_direction"),
            json.at("ground_turn"),
            floor.is_null() ? std::nullopt
                            : std::optional(FloorResult{floor.at("height"), floor.at("levels"), floor.at("slope")}),
            json.at("travel_speed"),
            json.contains("play_rate") ? std::optional(json.at("play_rate").get<double>()) : std::nullopt};
}

TakeResult recorded_take(const RecordJson& json) {
    TakeResult take{recorded_analysis(json),     json.at("index"),      json.at("name"),
                    json.value("character", ""), json.at("leg_length"), json.at("fps"),
                    json.at("frames"),           json.at("start_time"), {.name = json.at("pelvis")}};
    take.feet =
        recorded_list(json.at("feet"), [&](const RecordJson& foot) { return recorded_foot(foot, take.frames); });
    take.supports = recorded_list(json.value("supports", RecordJson::array()), [&](const RecordJson& support) {
        return SupportResult{.name = support.at("name"),
                             .contacts = recorded_intervals(support.at("contacts"), take.frames, recorded_contact)};
    });
    take.ranges = recorded_list(json.value("ranges", RecordJson::array()), [](const RecordJson& range) {
        return RangeResult{recorded_analysis(range), recorded_frames(range)};
    });
    take.before = recorded_measures(json.at("before"), take);
    take.after = recorded_measures(json.at("after"), take);
    take.changed = json.at("changed");
    take.warnings = recorded_list(json.at("warnings"), warning_from_json<RecordJson>);
    take.outcome = recorded_choice<TakeOutcome>(json.at("outcome"), outcome_names);
    take.reason = json.value("reason", "");
    take.corrected = json.value("corrected", false);
    take.slides = std::ranges::count(take.warnings, "still_slides", &Warning::code) > 0;
    // Release 0.2 gave this reason to some takes that slide.
    if (take.slides && take.reason == "nothing_to_gain") {
        take.reason = "still_slides";
    }
    return take;
}

/// Nothing if `read` finds a field missing or wrong.
template <typename Read>
auto unless_damaged(const RecordJson& json, Read read) -> std::optional<decltype(read(json))> try {
    return read(json);
} catch (const RecordJson::exception&) {
    return std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

Result recorded_cleaning(const RecordJson& json) {
    const RecordJson& digests = json.at("digests");
    Result cleaning{.clip_digest = digests.at("clip"),
                    .settings_digest = digests.at("settings"),
                    .corrections = json.value("corrections", ""),
                    .output_digests = digests.value("outputs", std::vector<std::string>())};
    for (const RecordJson& entry : json.at("takes")) {
        if (std::optional<TakeResult> take = unless_damaged(entry, recorded_take)) {
            cleaning.takes.push_back(std::move(*take));
        }
    }
    return cleaning;
}

}  // namespace

std::vector<Result> cleaning_records(std::string_view bytes) {
    const auto report = RecordJson::parse(saved_text(bytes), nullptr, false);
    std::vector<Result> cleanings;
    const auto add = [&](const RecordJson& entry) {
        if (std::optional<Result> cleaning = unless_damaged(entry, recorded_cleaning)) {
            cleanings.push_back(std::move(*cleaning));
        }
    };
    add(report);
    if (const auto earlier = report.find("earlier"); earlier != report.end()) {
        std::for_each(earlier->begin(), earlier->end(), add);
    }
    return cleanings;
}

bool is_cleaning_report(std::string_view bytes) {
    const auto report = nlohmann::json::parse(saved_text(bytes), nullptr, false);
    return report.contains("digests") || report.contains("earlier") || report.contains("/takes/0/after"_json_pointer);
}

std::string source_in_report(std::string_view bytes) {
    const auto report = nlohmann::json::parse(saved_text(bytes), nullptr, false);
    return report.contains("source") && report["source"].is_string() ? report["source"].get<std::string>() : "";
}

}  // namespace footplant
