#include <map>
#include <set>

#include "footplant/io/encoding.h"
#include "footplant/preview/assets.h"
#include "footplant/preview/html.h"
#include "footplant/preview/preview.h"
#include "footplant/preview/series.h"
#include "footplant/preview/thumbnail.h"
#include "footplant/report/names.h"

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
            {"penetration", rounded_for_report(measures.penetration)},
            {"pop", rounded_for_report(measures.pop)},
            {"worstFrame", measures.worst_slide ? PageJson(measures.worst_slide->frame) : PageJson()},
            {"worstFoot", measures.worst_slide ? as_utf8(measures.worst_slide->foot) : ""}};
}

PageJson page_foot(const FootResult& foot, const preview::FootMarks& marks) {
    std::vector<std::string> joints = {as_utf8(foot.hip.name), as_utf8(foot.knee.name), as_utf8(foot.ankle.name)};
    if (foot.toe_joint) {
        joints.push_back(as_utf8(foot.toe_joint->name));
    }
    return {{"name", as_utf8(foot.name)},
            {"joints", joints},
            {"marks", {{"heel", marks.heel}, {"toe", marks.toe}}},
            {"heel", page_spans(foot.heel)},
            {"toe", page_spans(foot.toe)}};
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
                     {"changed", scene.after.has_value()},
                     {"groundMoves", !scene.ground.empty()},
                     {"warnings", page_warnings(take.warnings)}};
    for (int leg = 0; leg < count(take.feet); ++leg) {
        json["feet"].push_back(page_foot(take.feet[leg], scene.figure.feet[leg]));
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

/// The take whose `support` is left highest, or null if there is none.
const TakeResult* worst_take(const Result& result) {
    const auto slide = [](const TakeResult& take) { return (take.after ? *take.after : take.before).support; };
    const auto worst = std::ranges::max_element(
        result.takes, [&](const auto& one, const auto& other) { return slide(one) < slide(other); });
    return worst == result.takes.end() ? nullptr : &*worst;
}

/// What the index says of the whole file.
PageJson page_summary(const Result& result) {
    std::set<std::string_view> motions;
    std::map<std::string, int> warnings;
    for (const Warning& warning : result.warnings) {
        ++warnings[warning.code];
    }
    for (const TakeResult& take : result.takes) {
        motions.insert(name_of(take.motion));
        for (const Warning& warning : take.warnings) {
            ++warnings[warning.code];
        }
    }
    return {{"status", "done"}, {"takes", result.takes.size()}, {"motions", motions}, {"warnings", warnings}};
}

PageJson take_summary(const TakeResult& take, std::size_t place, const Scene& scene) {
    return {{"place", place},
            {"name", as_utf8(take.name)},
            {"character", as_utf8(take.character)},
            {"before", rounded_for_report(take.before.support)},
            {"after", take.after ? PageJson(rounded_for_report(take.after->support)) : PageJson()},
            {"prints", thumbnail_of(scene, take)}};
}

}  // namespace

std::string clip_page(const Document& original, const Document* cleaned, const Result& result,
                      const Invocation& invocation) {
    PageJson summary = page_summary(result);
    PageJson takes = PageJson::array();
    const TakeResult* const worst = worst_take(result);
    for (const TakeResult& take : result.takes) {
        const Scene scene = preview::scene_of(original, cleaned, result, take);
        if (&take == worst) {
            summary["worst"] = take_summary(take, takes.size(), scene);
        }
        takes.push_back(page_take(take, scene));
    }
    std::vector<std::string> flags = invocation.flags;
    std::transform(flags.begin(), flags.end(), flags.begin(), as_utf8);
    const PageJson data = {{"schema", report_schema},
                           {"clip", as_utf8(invocation.clip.generic_string())},
                           {"flags", flags},
                           {"cleaned", cleaned != nullptr},
                           {"hasIndex", invocation.has_index},
                           {"replacesInput", invocation.replaces_input},
                           {"warnings", page_warnings(result.warnings)},
                           {"takes", std::move(takes)}};
    return preview::page_html(summary, preview::clip_assets, data);
}

}  // namespace footplant
