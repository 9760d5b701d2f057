#include "footplant/report/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "footplant/core/motion/spread.h"
#include "footplant/io/encoding.h"
#include "footplant/report/names.h"
#include "footplant/report/warning_json.h"

namespace footplant {
namespace {

using ReportJson = nlohmann::ordered_json;

template <typename Items, typename Describe>
ReportJson list_of(const Items& items, Describe describe) {
    ReportJson list = ReportJson::array();
    for (const auto& item : items) {
        list.push_back(describe(item));
    }
    return list;
}

void add_frames(ReportJson& json, const FrameRange& frames, double fps) {
    json["start"] = frames.start;
    json["end"] = frames.end;
    json["start_seconds"] = rounded_for_report(frames.start / fps);
    json["end_seconds"] = rounded_for_report(frames.end / fps);
}

ReportJson describe_interval(const Interval& interval, double fps) {
    ReportJson json;
    add_frames(json, interval, fps);
    for (const auto& [mark, is_set] :
         {std::pair{"wraps", interval.wraps}, {"cut_start", interval.cut_start}, {"cut_end", interval.cut_end}}) {
        if (is_set) {
            json[mark] = true;
        }
    }
    return json;
}

ReportJson describe_contacts(const std::vector<Contact>& contacts, double fps) {
    return list_of(contacts, [fps](const Contact& contact) {
        ReportJson json = describe_interval(contact, fps);
        json["position"] = list_of(contact.position, rounded_for_report);
        json["confidence"] = rounded_for_report(contact.confidence);
        return json;
    });
}

/// Those that ever rest.
ReportJson describe_supports(const std::vector<SupportResult>& supports, double fps) {
    ReportJson list = ReportJson::array();
    for (const SupportResult& support : supports) {
        if (!support.contacts.empty()) {
            list.push_back({{"part", name_of(support.part)},
                            {"name", as_utf8(support.name)},
                            {"joint", as_utf8(support.joint.name)},
                            {"contacts", describe_contacts(support.contacts, fps)}});
        }
    }
    return list;
}

ReportJson describe_foot(const FootResult& foot, double fps) {
    ReportJson json;
    json["name"] = as_utf8(foot.name);
    ReportJson& joints = json["joints"];
    joints["hip"] = as_utf8(foot.hip.name);
    joints["knee"] = as_utf8(foot.knee.name);
    joints["ankle"] = as_utf8(foot.ankle.name);
    joints["toe"] = foot.toe_joint ? ReportJson(as_utf8(foot.toe_joint->name)) : ReportJson();
    json["toe_offset"] = list_of(foot.toe_offset, rounded_for_report);
    json["toe"] = describe_contacts(foot.toe, fps);
    json["heel"] = describe_contacts(foot.heel, fps);
    json["steps"] = list_of(foot.steps, [fps](const Interval& step) { return describe_interval(step, fps); });
    return json;
}

ReportJson describe_worst(const std::optional<Worst>& worst, double fps) {
    ReportJson json;
    if (worst) {
        json["foot"] = as_utf8(worst->foot);
        json["frame"] = worst->frame;
        json["seconds"] = rounded_for_report(worst->frame / fps);
        json["start"] = worst->frames.start;
        json["end"] = worst->frames.end;
        json["value"] = rounded_for_report(worst->value);
    }
    return json;
}

ReportJson describe_measures(const Measures& measures, double fps) {
    ReportJson json;
    json["support"] = rounded_for_report(measures.support);
    json["skate"] = rounded_for_report(measures.skate);
    json["jerk"] = rounded_for_report(measures.jerk);
    json["slide"] = rounded_for_report(measures.slide);
    json["heel_slide"] = rounded_for_report(measures.heel_slide);
    json["hand_slide"] = rounded_for_report(measures.hand_slide);
    json["rest_slide"] = rounded_for_report(measures.rest_slide);
    json["penetration"] = rounded_for_report(measures.penetration);
    json["pop"] = rounded_for_report(measures.pop);
    json["pose_change"] = rounded_for_report(measures.pose_change);
    json["worst_support"] = describe_worst(measures.worst_support, fps);
    json["worst"] = describe_worst(measures.worst_slide, fps);
    json["worst_penetration"] = describe_worst(measures.worst_penetration, fps);
    json["worst_pop"] = describe_worst(measures.worst_pop, fps);
    json["worst_pose_change"] = describe_worst(measures.worst_pose_change, fps);
    if (!std::isnan(measures.past_limit)) {
        json["floor_gap"] = rounded_for_report(measures.floor_gap);
        json["past_limit"] = rounded_for_report(measures.past_limit);
        json["worst_floor_gap"] = describe_worst(measures.worst_floor_gap, fps);
        json["worst_past_limit"] = describe_worst(measures.worst_past_limit, fps);
    }
    return json;
}

/// `fps` is zero for a warning about the whole file, which has no time line.
void add_analysis(ReportJson& json, const Analysis& analysis) {
    json["motion"] = name_of(analysis.motion);
    json["loop"] = analysis.loop;
    json["ends_pinned"] = analysis.ends_pinned;
    json["ground_speed"] = rounded_for_report(analysis.ground_speed);
    json["ground_direction"] = list_of(analysis.ground_direction, rounded_for_report);
    json["ground_turn"] = rounded_for_report(analysis.ground_turn);
    json["travel_speed"] = rounded_for_report(analysis.travel_speed);
    if (analysis.play_rate) {
        json["play_rate"] = rounded_for_report(*analysis.play_rate);
    }
    ReportJson& floor = json["floor"];
    if (analysis.floor) {
        floor["height"] = rounded_for_report(analysis.floor->height);
        floor["levels"] = list_of(analysis.floor->levels, rounded_for_report);
        floor["slope"] = rounded_for_report(analysis.floor->slope);
    }
}

ReportJson describe_take(const TakeResult& take) {
    const double fps = take.fps;
    ReportJson json;
    json["name"] = as_utf8(take.name);
    json["index"] = take.index;
    if (!take.character.empty()) {
        json["character"] = as_utf8(take.character);
    }
    json["leg_length"] = rounded_for_report(take.leg_length);
    json["fps"] = rounded_for_report(fps);
    json["frames"] = take.frames;
    json["start_time"] = take.start_time;  // Unrounded: a time code can put a take hours from zero.
    add_analysis(json, take);
    if (!take.ranges.empty()) {
        json["ranges"] = list_of(take.ranges, [fps](const RangeResult& range) {
            ReportJson part;
            add_frames(part, range.frames, fps);
            add_analysis(part, range);
            return part;
        });
    }
    if (take.corrected) {
        json["corrected"] = true;
    }
    json["pelvis"] = as_utf8(take.pelvis.name);
    json["feet"] = list_of(take.feet, [fps](const FootResult& foot) { return describe_foot(foot, fps); });
    json["supports"] = describe_supports(take.supports, fps);
    json["before"] = describe_measures(take.before, fps);
    if (take.after) {
        json["after"] = describe_measures(*take.after, fps);
        json["after"]["root_move"] = rounded_for_report(take.after->root_move);
        json["changed"] = take.changed;
        json["outcome"] = name_of(take.outcome);
        if (!take.reason.empty()) {
            json["reason"] = take.reason;
        }
    }
    json["warnings"] = list_of(take.warnings, [fps](const Warning& warning) { return warning_to_json(warning, fps); });
    return json;
}

void add_provenance(ReportJson& json, const Result& result) {
    if (!result.clip_digest.empty()) {
        json["digests"] = {{"clip", result.clip_digest}, {"settings", result.settings_digest}};
    }
    if (!result.output_digests.empty()) {
        json["digests"]["outputs"] = result.output_digests;
    }
    if (!result.corrections.empty()) {
        json["corrections"] = as_utf8(result.corrections);
    }
}

ReportJson describe_cleaning(const Result& cleaning) {
    ReportJson json;
    add_provenance(json, cleaning);
    json["takes"] = list_of(cleaning.takes, describe_take);
    return json;
}

/// Indents only what holds objects or sentences, so that a contact is one line to edit and one line in a diff.
/// A binary value is an object that is already laid out.
void lay_out(const ReportJson& json, const std::string& indent, std::string& text) {
    if (json.is_binary()) {
        text.append(json.get_binary().begin(), json.get_binary().end());
        return;
    }
    if (json.is_primitive() || json.empty()) {
        text += json.dump();
        return;
    }
    const bool is_block = indent.empty() || std::ranges::any_of(json, [&](const ReportJson& member) {
                              return member.is_object() || member.is_binary() ||
                                     (member.is_array() && !member.empty() && !member[0].is_number()) ||
                                     (json.is_array() && member.is_string());
                          });
    const std::string inner = indent + "  ";
    text += json.is_object() ? '{' : '[';
    for (auto member = json.begin(); member != json.end(); ++member) {
        if (member != json.begin()) {
            text += is_block ? "," : ", ";
        }
        if (is_block) {
            text += '\n' + inner;
        }
        if (json.is_object()) {
            text += '"' + member.key() + "\": ";
        }
        lay_out(*member, inner, text);
    }
    if (is_block) {
        text += '\n' + indent;
    }
    text += json.is_object() ? '}' : ']';
}

/// As text, which takes less memory than its values.
ReportJson laid_out_take(const TakeResult& take) {
    std::string text;
    lay_out(describe_take(take), "    ", text);
    return ReportJson::binary({text.begin(), text.end()});
}

}  // namespace

std::string report_json(const Result& result, const Spread& spread) {
    ReportJson json;
    json["schema"] = report_schema;
    json["source"] = as_utf8(result.source);
    json["reader"] = name_of(result.reader);
    if (!result.reader_reason.empty()) {
        json["reader_reason"] = as_utf8(result.reader_reason);
    }
    for (const Fact& fact : result.array) {
        json["array"][fact.name] = as_utf8(fact.value);
    }
    add_provenance(json, result);
    json["up"] = name_of(result.up);
    json["leg_length"] = rounded_for_report(result.leg_length);
    json["reasons"] = list_of(result.reasons, as_utf8);
    json["takes"] =
        tabulate<ReportJson>(count(result.takes), spread, [&](int take) { return laid_out_take(result.takes[take]); });
    json["warnings"] = list_of(result.warnings, [](const Warning& warning) { return warning_to_json(warning); });
    if (!result.earlier.empty()) {
        json["earlier"] = list_of(result.earlier, describe_cleaning);
    }
    std::string text;
    lay_out(json, "", text);
    return text + '\n';
}

}  // namespace footplant
