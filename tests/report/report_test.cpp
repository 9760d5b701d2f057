#include "footplant/report/report.h"

#include <nlohmann/json.hpp>

#include "footplant/io/encoding.h"
#include "footplant/report/csv.h"
#include "footplant/report/labels.h"
#include "footplant/report/npy.h"
#include "support/catch.h"

namespace footplant {
namespace {

/// A loop of 20 frames whose left toe is down over the seam.
TakeResult looped_take() {
    TakeResult take;
    take.name = "Walk";
    take.fps = 40;
    take.frames = 20;
    take.feet = {{.name = "left"}, {.name = "right", .toe_joint = JointRef{7, "Zeh\xE9"}}};
    take.feet[0].toe = {{{{0, 4}, true}, {1.0 / 3, -0.0, 2e-12}, 0.5}, {{{15, 20}, true}}};
    take.feet[1].heel = {{{{6, 12}}}};
    take.feet[1].steps = {{{5, 14}}};
    take.before.worst_slide = Worst{"right", 8, {6, 12}, 0.25};
    return take;
}

std::vector<TakeInfo> takes_named(const std::vector<std::string>& names) {
    std::vector<TakeInfo> takes;
    takes.reserve(names.size());
    for (const std::string& name : names) {
        takes.push_back({name, 40, 20});
    }
    return takes;
}

void check_looped_labels(const std::vector<FootLabels>& labels) {
    REQUIRE(labels.size() == 2);
    CHECK(labels[0].toe == std::vector<FrameRange>{{0, 4}, {15, 20}});
    CHECK(labels[0].heel.empty());
    CHECK(labels[1].toe.empty());
    CHECK(labels[1].heel == std::vector<FrameRange>{{6, 12}});
}

TEST_CASE("a report has a contact to a line, with its times and marks") {
    const std::string text = report_json({.source = "walk.fbx", .takes = {looped_take()}});
    CHECK(text.find(R"({"start": 0, "end": 4, "start_seconds": 0.0, "end_seconds": 0.1, "wraps": true, )"
                    R"("position": [0.3333333, 0.0, 0.0], "confidence": 0.5},)"
                    "\n") != std::string::npos);
    const auto take = nlohmann::json::parse(text)["takes"][0];
    CHECK(take["feet"][0]["joints"]["toe"].is_null());
    CHECK(take["feet"][1]["joints"]["toe"] == "Zehé");
    CHECK(take["before"]["worst"]["foot"] == "right");
    CHECK(take["before"]["worst"]["seconds"] == 0.2);
    CHECK(take["before"]["worst_pop"].is_null());
    CHECK_FALSE(take.contains("after"));
    CHECK_FALSE(take.contains("character"));
}

TEST_CASE("a report reads back as labels, by take and character") {
    TakeResult second = looped_take();
    second.index = 1;
    second.character = "Ren\xE9";
    const ReportLabels labels(report_json({.takes = {second}}), "a.json", takes_named({"Walk", "Walk"}));
    check_looped_labels(labels(second).value());
    CHECK_FALSE(labels(looped_take()));
    CHECK_NOTHROW(labels.check_characters({.takes = {second}}));
    second.character = "Other";
    CHECK_THROWS_AS(labels.check_characters({.takes = {second}}), Error);
}

TEST_CASE("labels for takes that share a name need an index") {
    CHECK_THROWS_AS(
        ReportLabels(R"({"takes": [{"name": "Walk", "feet": []}]})", "a.json", takes_named({"Walk", "Walk"})), Error);
}

TEST_CASE("an array reads back as labels, and no cut of it does") {
    const TakeResult take = looped_take();
    const std::string bytes = contacts_npy(take);
    check_looped_labels(labels_from_npy(bytes, "a.npy", take));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK_THROWS_AS(labels_from_npy(bytes.substr(0, size), "a.npy", take), Error);
    }
}

TEST_CASE("no name in a table starts a formula") {
    for (const std::string start : {"=", "+", "-", "@", "\t", "\r", "  ="}) {
        const std::string csv = contacts_csv({.source = start + "1", .takes = {looped_take()}});
        CHECK(csv.ends_with("\r\n\"'" + start + "1\",\"Walk\",\"\",\"right\",step,5,14,0.125,0.35,0,0,0,,,,\r\n"));
    }
}

TEST_CASE("text becomes UTF-8 whatever it was saved as") {
    using namespace std::string_literals;
    CHECK(as_utf8("é\xE9🦶") == "éé🦶");
    CHECK(as_utf8("\xED\xA0\x80") == "í\u00A0\u0080");
    CHECK(saved_text("\xEF\xBB\xBFé") == "é");
    CHECK(saved_text("\xFF\xFE\xE9\0\x3E\xD8\xB6\xDD"s) == "é🦶");
    CHECK(saved_text("\xFE\xFF\0\xE9"s) == "é");
    CHECK(saved_text("\xFF\xFE\x3E\xD8") == "ÿþ>Ø");
}

}  // namespace
}  // namespace footplant
