#include <map>

#include "footplant/io/encoding.h"
#include "footplant/preview/assets.h"
#include "footplant/preview/html.h"
#include "footplant/preview/preview.h"
#include "footplant/preview/series.h"
#include "footplant/preview/thumbnail.h"
#include "footplant/report/names.h"
#include "footplant/report/stored_feet.h"

namespace footplant {
namespace {

using preview::PageJson;
using preview::Scene;

PageJson page_spans(const std::vector<Contact>& contacts) {
    PageJson list = PageJson::array();
    for (const Contact& contact : contacts) {
        list.push_back({{"start", contact.start}, {"end", contact.end}});
    }
    return list;
}

PageJson page_warnings(const std::vector<Warning>& warnings) {
    PageJson list = PageJson::array();
    for (const Warning& warning : warnings) {
        list.push_back({{"code", warning.code},
                        {"message", as_utf8(warning.message)},
                        {"start", warning.start},
                        {"end", warning.end},
                        {"foot", as_utf8(warning.foot)}});
    }
    return list;
}

PageJson page_measures(const Measures& measures) {
    return {{"support", rounded_for_report(measures.support)},
            {"skate", rounded_for_report(measures.skate)},
            {"jerk", rounded_for_report(measures.jerk)},
            {"rootMove", rounded_for_report(measures.root_move)},
            {"slide", rounded_for_report(measures.slide)},
            {"restSlide", rounded_for_report(measures.rest_slide)},
            {"penetration", rounded_for_report(measures.penetration)},
            {"pop", rounded_for_report(measures.pop)},
            {"worstFrame", measures.worst_support ? PageJson(measures.worst_support->frame) : PageJson()},
            {"worstFoot", measures.worst_support ? as_utf8(measures.worst_support->foot) : ""}};
}

PageJson page_foot(const FootResult& foot, const preview::FootMarks& marks) {
    return {{"name", as_utf8(foot.name)},
            {"joints", joint_names(foot)},
            {"marks", {{"heel", marks.heel}, {"toe", marks.toe}}},
            {"heel", page_spans(foot.heel)},
            {"toe", page_spans(foot.toe)}};
}

PageJson page_support(const SupportResult& support, const preview::SupportMarks& marks) {
    return {{"name", as_utf8(support.name)},
            {"marks", {{"contacts", marks.point}}},
            {"limb", marks.limb},
            {"bendJoint", BodyPart{support.part}.is_of_arm() ? "elbow" : "knee"},
            {"contacts", page_spans(support.contacts)}};
}

PageJson page_take(const TakeResult& take, const Scene& scene) {
    PageJson json = {{"name", as_utf8(take.name)},
                     {"index", take.index},
                     {"character", as_utf8(take.character)},
                     {"fps", rounded_for_report(1 / scene.dt)},
                     {"frames", take.frames},
                     {"motion", name_of(take.motion)},
                     {"loop", take.loop},
                     {"size", scene.size},
                     {"before", page_measures(take.before)},
                     {"after", take.after ? page_measures(*take.after) : PageJson()},
                     {"outcome", take.after ? name_of(take.outcome) : ""},
                     {"reason", take.reason},
                     {"corrected", take.corrected},
                     {"changed", scene.after.has_value()},
                     {"groundMoves", !scene.ground.empty()},
                     {"warnings", page_warnings(take.warnings)}};
    for (int leg = 0; leg < count(take.feet); ++leg) {
        json["feet"].push_back(page_foot(take.feet[leg], scene.figure.feet[leg]));
    }
    json["supports"] = PageJson::array();
    for (int part = 0; part < count(take.supports); ++part) {
        json["supports"].push_back(page_support(take.supports[part], scene.figure.supports[part]));
    }
    for (const preview::Mark& mark : scene.figure.marks) {
        json["marks"].push_back({{"from", mark.from}, {"leg", mark.leg}});
    }
    json["steps"] = {{"length", preview::length_step * scene.size},
                     {"speed", preview::speed_step},
                     {"bend", preview::bend_step},
                     {"turn", preview::turn_step}};
    json["series"] = preview::packed(series_of(scene));
    return json;
}

/// What a page needs to edit the frames that no range covers, and a contact over a seam.
void add_ranges(PageJson& json, const TakeResult& take, const TakeResult* whole) {
    PageJson& ranges = json["ranges"] = PageJson::array();
    for (const RangeResult& range : take.ranges) {
        ranges.push_back({{"start", range.frames.start}, {"end", range.frames.end}, {"loop", range.loop}});
    }
    if (take.ranges.empty()) {
        ranges.push_back({{"start", 0}, {"end", take.frames}, {"loop", take.loop}});
    }
    for (int leg = 0; whole != nullptr && leg < count(take.feet); ++leg) {
        json["feet"][leg]["whole"] = {{"toe", page_spans(whole->feet[leg].toe)},
                                      {"heel", page_spans(whole->feet[leg].heel)}};
    }
    for (int part = 0; whole != nullptr && part < count(take.supports); ++part) {
        json["supports"][part]["whole"] = {{"contacts", page_spans(whole->supports[part].contacts)}};
    }
}

/// Its row in the index, without what only a take that is drawn has.
PageJson take_summary(const Result& result, const TakeResult& take) {
    std::map<std::string, int> warnings;
    for (const auto* list : {&result.warnings, &take.warnings}) {
        for (const Warning& warning : *list) {
            ++warnings[warning.code];
        }
    }
    return {{"name", as_utf8(take.name)},
            {"character", as_utf8(take.character)},
            {"outcome", take.after ? name_of(take.outcome) : ""},
            {"reason", take.reason},
            {"corrected", take.corrected},
            {"slides", take.slides},
            {"warnings", warnings},
            {"before", rounded_for_report(take.before.support)},
            {"after", take.after ? PageJson(rounded_for_report(take.after->support)) : PageJson()}};
}

}  // namespace

std::string clip_page(const Document& original, const Document* cleaned, const Result& result,
                      const Invocation& invocation) {
    PageJson summary = {{"status", "done"}, {"rows", PageJson::array()}};
    PageJson takes = PageJson::array();
    std::vector<Warning> warnings = result.warnings;
    const std::vector<TakeResult>& whole = invocation.without_ranges;
    for (auto take = result.takes.begin(); take != result.takes.end();) {
        const auto end =
            std::find_if(take, result.takes.end(), [&](const auto& next) { return next.index != take->index; });
        if (!original.takes().at(take->index).problem.empty()) {
            summary["rows"].push_back(take_summary(result, *take));
            std::ranges::transform(take->warnings, std::back_inserter(warnings), [&](Warning warning) {
                warning.message = "take " + take->name + ": " + warning.message;
                return warning;
            });
            take = end;
            continue;
        }
        for (const Scene& scene : preview::scenes_of(original, cleaned, result.up, {take, end})) {
            PageJson json = page_take(*take, scene);
            add_ranges(json, *take, whole.empty() ? nullptr : &whole.at(take - result.takes.begin()));
            PageJson& row = summary["rows"].emplace_back(take_summary(result, *take));
            row.update(
                {{"place", takes.size()}, {"motion", name_of(take->motion)}, {"prints", thumbnail_of(scene, *take)}});
            takes.push_back(std::move(json));
            ++take;
        }
    }
    const PageJson data = {{"schema", report_schema},
                           {"clip", as_utf8(invocation.clip.generic_string())},
                           {"corrections", PageJson::parse(invocation.corrections)},
                           {"correctionsName", as_utf8(result.corrections)},
                           {"cleaned", cleaned != nullptr},
                           {"hasIndex", invocation.has_index},
                           {"replacesInput", invocation.replaces_input},
                           {"warnings", page_warnings(warnings)},
                           {"takes", std::move(takes)}};
    return preview::page_html(summary, preview::clip_assets, data);
}

}  // namespace footplant
