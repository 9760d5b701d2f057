#include <random>
#include <sstream>

#include "footplant/core/motion/euler.h"
#include "footplant/core/motion/kinematics.h"
#include "footplant/io/bvh/rows.h"
#include "footplant/io/clip_reader.h"
#include "support/bvh_sample.h"
#include "support/documents.h"
#include "support/refusal.h"

namespace footplant::test::bvh_files {
namespace {

enum SampleJoint { hips, spine, head, thigh, shin, foot, toe };
const std::vector<int> leg = {hips, thigh, shin, foot};

std::unique_ptr<Document> parse(const std::string& text) {
    return parse_document(text, "in/walk.bvh");
}

void check_refused(const std::string& text, std::initializer_list<std::string_view> phrases) {
    check_refusal([&] { return parse(text)->evaluate({.joints = {toe}, .essential = {toe}}); }, phrases);
}

std::string changed_sample(std::string_view old, std::string_view replacement) {
    return replaced(bvh_sample(), old, replacement);
}

/// A root, a bone of 10 along y and an End Site, with the channels and rows given.
std::string chain(const std::string& root, const std::string& bone, const std::vector<std::string>& rows) {
    std::string text = "HIERARCHY\nROOT Root\n{\nOFFSET 1 2 3\nCHANNELS " + root + "\nJOINT Bone\n{\nOFFSET 0 10 0\n" +
                       "CHANNELS " + bone +
                       "\nEnd Site\n{\nOFFSET 0 0 5\n}\n}\n}\nMOTION\nFrames: " + std::to_string(rows.size()) +
                       "\nFrame Time: 0.04\n";
    for (const std::string& row : rows) {
        text += row + "\n";
    }
    return text;
}

Vec3 position(const Document& document, int joint, int frame = 0) {
    return world_path(document.skeleton(), whole_take(document), joint)[frame];
}

std::string motion_of(const Document& document) {
    const std::string bytes = bytes_of(document);
    return bytes.substr(bytes.find('\n', bytes.find("Frame Time")) + 1);
}

Quat turn(double angle, const Vec3& axis) {
    return Quat(Eigen::AngleAxisd(radians(angle), axis));
}

TEST_CASE("Values are found across gaps of any length") {
    const std::size_t gap = GENERATE(65532, 65533, 65534, 65535, 200000);
    std::vector<std::string> rows(100);
    for (int frame = 0; frame < 100; ++frame) {
        rows[frame] = std::to_string(frame) + std::string(frame % 32 == 0 ? gap : 1, ' ') + "7 0";
    }
    const auto document = parse(chain("2 Xposition Yposition", "1 Xrotation", rows));
    const std::vector<Vec3> path = world_path(document->skeleton(), whole_take(*document), 0);
    REQUIRE(path.size() == rows.size());
    for (int frame = 0; frame < 100; ++frame) {
        CHECK(path[frame] == Vec3(frame, 7, 3));
    }
}

TEST_CASE("A BVH gives its skeleton, its take and its poses") {
    const auto document = parse(bvh_sample());
    const Skeleton& skeleton = document->skeleton();
    REQUIRE(skeleton.size() == 7);
    CHECK(skeleton[shin].name == "Shin");
    CHECK(skeleton[shin].parent == thigh);
    CHECK(skeleton[toe].is_end_site);
    CHECK(skeleton[hips].can_translate == std::array{true, true, true});
    CHECK(skeleton[thigh].can_translate == std::array{false, false, false});
    REQUIRE(document->takes().size() == 1);
    CHECK(document->takes()[0].name == "walk");
    CHECK(document->takes()[0].fps == 30);
    CHECK(document->takes()[0].frames == 5);
    CHECK(document->warnings().empty());
    // The knee is bent square at frame 0, and the position channels replace the root's OFFSET.
    CHECK(position(*document, toe).isApprox(Vec3(9.5, 90.25 - 2 - 42 - 14, -46)));

    const Clip part = document->evaluate({.joints = {shin}, .frames = {1, 3}});
    CHECK(part.times == std::vector{1 / 30.0, 3 / 30.0});
    CHECK(part.tracks[hips].translation[1] == Vec3(-0.25, 89, 12));
    CHECK(part.tracks[thigh].rotation[0].isApprox(turn(2, Vec3::UnitZ()) * turn(-1, Vec3::UnitY()) *
                                                  turn(-25, Vec3::UnitX())));
    CHECK_FALSE(part.tracks[foot].is_loaded());
}

TEST_CASE("Every BVH form gives the same motion, takes the same edit, and is written back in its own form") {
    const auto plain = parse(bvh_sample());
    const Skeleton& skeleton = plain->skeleton();
    const Clip original = whole_take(*plain);
    const TakeEdits edits = wobble(*plain, 0, leg, 3);
    const Clip intended = with_edits(original, edits.tracks);
    REQUIRE(greatest_distance(skeleton, original, intended, {toe}) > 5);
    // With numbers and their parting blanks taken out, what is left is the form.
    const auto form_of = [](std::string text) {
        std::erase_if(text, [](char letter) {
            return letter == '\0' || std::string_view("0123456789+-.,eE ").find(letter) != std::string_view::npos;
        });
        return text;
    };
    for (const BvhForm& form : bvh_forms()) {
        CAPTURE(form.name);
        const std::string text = form.rewrite(bvh_sample());
        const auto document = parse(text);
        const std::vector<int> joints = all_joints(document->skeleton());
        REQUIRE(joints == all_joints(skeleton));
        CHECK(document->takes()[0].fps == 30);
        CHECK(bytes_of(*document) == text);
        CHECK(greatest_distance(skeleton, original, whole_take(*document), joints) < 1e-9);
        const ClipReader reader(*document, Reader::automatic, joints);
        CHECK(greatest_distance(skeleton, original, reader.read({.joints = joints}), joints) < 1e-3);

        document->apply({{edits}});
        const std::string written = bytes_of(*document);
        CHECK(form_of(written) == form_of(text));
        CHECK(greatest_distance(skeleton, intended, whole_take(*document), joints) < 1e-3);
        CHECK(greatest_distance(skeleton, whole_take(*document), whole_take(*parse(written)), joints) == 0);
    }
}

TEST_CASE("An edit changes only its own values, in the file's style") {
    const std::string channels = "3 Zrotation Xrotation Yrotation";
    const auto edited = [&](const std::vector<std::string>& rows, const TrackEdit& edit) {
        const auto document = parse(chain("3 Xposition Yposition Zposition", channels, rows));
        document->apply({{{.tracks = {edit}}}});
        return motion_of(*document);
    };
    const TrackEdit bend{.joint = 1, .turn = {Quat::Identity(), turn(12.5, Vec3::UnitZ())}};
    CHECK(edited({"1e0 +2 .3 4 5 6", "1e0\t+2  .3 4\t5 6 "}, bend) == "1e0 +2 .3 4 5 6\n1e0\t+2  .3 16.5000\t5 6 \n");
    CHECK(edited({"1 2 3 4 5 6", "1 2 3 4.000001 5 6"}, bend) == "1 2 3 4 5 6\n1 2 3 16.500001 5 6\n");
    CHECK(edited({"1,5 2 3 4 5 6", "1 2 3 4 5 6"}, bend) == "1,5 2 3 4 5 6\n1 2 3 16,5000 5 6\n");
    CHECK(edited({"1 2 3 4 5 6", "1-2-3-4-5-6"}, bend) == "1 2 3 4 5 6\n1-2-3 8.5000-5-6\n");
    SECTION("past half a turn, and beyond gimbal lock") {
        CHECK(edited({"0 0 0 0 0 0", "0 0 0 895 120 -400"}, bend) == "0 0 0 0 0 0\n0 0 0 907.5000 120 -400\n");
    }
    SECTION("a shift too small to write") {
        CHECK(edited({"1 2 3 4 5 6"}, {.joint = 0, .shift = {{-1.25, 1e-9, 0}}}) == "-0.25000 2 3 4 5 6\n");
    }
}

TEST_CASE("A rig in metres gets more decimals than its file has") {
    const auto document = parse(replaced(chain("1 Yposition", "0", {"0.9"}), "0 10 0", "0 0.4 0"));
    document->apply({{{.tracks = {{.joint = 0, .shift = {{0, 0.000123, 0}}}}}}});
    CHECK(position(*document, 0).y() == Approx(0.900123).margin(5e-6));
}

TEST_CASE("A joint may have any channels, in any order") {
    CHECK(position(*parse(chain("0", "1 Xrotation", {"90"})), 2).isApprox(Vec3(1, 7, 3)));
    CHECK(position(*parse(chain("1 Yposition", "0", {"7"})), 2).isApprox(Vec3(1, 17, 8)));
    const std::string turn_first = "6 Zrotation Xrotation Yrotation Zposition Yposition Xposition";
    CHECK(position(*parse(chain(turn_first, "0", {"90 0 0 30 20 10"})), 1).isApprox(Vec3(0, 20, 30)));
    const std::string nine = "9 Xposition Yposition Zposition Zrotation Xrotation Yrotation Xscale Yscale Zscale";
    CHECK(position(*parse(chain(nine, "0", {"0 0 0 0 0 0 1 2 3"})), 2).isApprox(Vec3(0, 20, 15)));
    SECTION("lengths in the channels, and zero OFFSETs") {
        const std::string text = replaced(chain("0", "3 Xposition Yposition Zposition", {"0 8 0"}), "0 10 0", "0 0 0");
        CHECK(position(*parse(text), 1).isApprox(Vec3(1, 10, 3)));
    }
    SECTION("several roots, and no End Site") {
        const auto document = parse(replaced(chain("1 Xposition", "0", {"4 6"}), "MOTION",
                                             "ROOT Other { OFFSET 0 1 0 CHANNELS 1 Zposition }\nMOTION"));
        CHECK(document->skeleton()[3].parent == no_joint);
        CHECK(position(*document, 3).isApprox(Vec3(0, 1, 6)));
    }
}

TEST_CASE("A joint with fewer than three rotations stays within them") {
    const auto hinge = parse(chain("0", "1 Xrotation", {"370"}));
    CHECK(hinge->skeleton()[1].hinge() == Vec3::UnitX());
    hinge->apply(
        {{{.tracks = {
               {.joint = 1, .shift = {{1, 1, 1}}, .turn = {turn(3, Vec3::UnitY()) * turn(20, Vec3::UnitX())}}}}}});
    CHECK(motion_of(*hinge) == "390.0000\n");

    const auto saddle = parse(chain("0", "2 Zrotation Xrotation", {"10 20"}));
    CHECK(saddle->skeleton()[1].rotation_channels == 2);
    const Quat wanted = turn(15, Vec3::UnitZ()) * turn(4, Vec3::UnitY()) * turn(-30, Vec3::UnitX());
    saddle->apply(
        {{{.tracks = {{.joint = 1, .turn = {wanted * whole_take(*saddle).tracks[1].rotation[0].inverse()}}}}}});
    CHECK(motion_of(*saddle) == "15.0000 -30.0000\n");
}

TEST_CASE("Position channels are added to OFFSET where replacing it would collapse the bones") {
    const std::string positions = "3 Xposition Yposition Zposition";
    const auto with_row = [&](const std::string& row) {
        return parse(
            replaced(chain(positions, positions, {row}), "End Site\n{", "JOINT Tip\n{\nCHANNELS " + positions));
    };
    const auto replacing = with_row("0 0 0 0 11 0 0 0 5");
    CHECK(replacing->warnings().empty());
    CHECK(position(*replacing, 2).isApprox(Vec3(0, 11, 5)));

    const auto adding = with_row("0 0 0 0 1 0 0 0 0");
    CHECK(adding->warnings().at(0).code == "positions_added");
    CHECK(position(*adding, 2).isApprox(Vec3(1, 13, 8)));
    adding->apply({{{.tracks = {{.joint = 0, .shift = {{0, -2, 0}}}}}}});
    CHECK(motion_of(*adding) == "0 -2.00000 0 0 1 0 0 0 0\n");
}

TEST_CASE("The header's counts are checked against the rows") {
    const auto longer = parse(changed_sample("Frames: 5", "Frames: 4"));
    CHECK(longer->takes()[0].frames == 5);
    CHECK(longer->warnings().at(0).code == "extra_rows");
    CHECK(parse(chain("0", "1 Xrotation", {}))->takes().empty());
    CHECK(parse(changed_sample("0.0333333", "0"))->takes()[0].fps == 0);
    CHECK(parse(changed_sample("0.0333333", "0.0333667"))->takes()[0].fps == Approx(29.97003));
    CHECK(parse(changed_sample("0.0333333", "0.035"))->takes()[0].fps == Approx(1 / 0.035));
    check_refused(changed_sample("Frames: 5", "Frames: 6"), {"in/walk.bvh:44:", "after 5 rows", "cut short"});
}

TEST_CASE("A value that is not finite is a gap, which is bridged and written back") {
    const std::string word = GENERATE("nan", "NaN", "-nan(ind)", "-1.#IND00", "1.#QNAN", "inf");
    CAPTURE(word);
    const auto document = parse(changed_sample("-6.00", word));
    const std::vector<Gap>& gaps = document->takes().front().gaps;
    REQUIRE(gaps.size() == 1);
    CHECK((gaps[0].joint == foot && gaps[0].start == 2 && gaps[0].end == 3));
    const auto turn_of_foot = [](const Document& from) {
        return from.evaluate({.joints = {toe}, .essential = {toe}}).tracks[foot].rotation[2];
    };
    CHECK(turn_of_foot(*document).angularDistance(turn_of_foot(*parse(bvh_sample()))) < radians(2));
    document->apply({{wobble(*document, 0, leg, 1)}});
    CHECK(motion_of(*document).find(" " + word + " ") != std::string::npos);
    document->apply({{{.filled = {gaps[0]}}}});
    CHECK(motion_of(*document).find(" " + word + " ") == std::string::npos);
}

TEST_CASE("A number that is too great is an error only where it moves an essential joint") {
    const std::string word = GENERATE("1e999", "3e38");
    const std::string in_foot = changed_sample("-6.00", word);
    check_refused(in_foot, {"in/walk.bvh:42:", "'Foot'", word, "frame 2"});
    check_refused(changed_sample("88.75", word), {"in/walk.bvh:42:", "'Hips'"});
    check_refused(changed_sample("88.75", word + " # a comment\n"), {"in/walk.bvh:42:", "'Hips'"});

    const auto document = parse(replaced(in_foot, "7.77", word));
    const Clip clip = document->evaluate({.joints = {head, toe}, .essential = {foot}});
    CHECK(clip.tracks[spine].rotation[1].isApprox(Quat::Identity()));
    CHECK(clip.tracks[foot].rotation[2].isApprox(Quat::Identity()));
    document->apply({{wobble(*document, 0, leg, 1)}});
    CHECK(motion_of(*document).find(" 2.00 " + word + " 3.00\n") != std::string::npos);
}

TEST_CASE("A damaged row is refused with its line, even in a column that is not used") {
    check_refused(changed_sample("7.77 2.50 ", "7.77 "),
                  {"walk.bvh:42: 17 values in this row, but the hierarchy has 18"});
    check_refused(changed_sample("7.77 2.50 ", "7.77 2.50 1 "), {"walk.bvh:42: 19 values"});
    check_refused(changed_sample("7.77", "7.77 0"), {"walk.bvh:40: 19 values"});
    check_refused(replaced(changed_sample("7.77 0.00 ", "7.77 "), "7.77 3.50", "7.77 3.50 1"),
                  {"walk.bvh:40: 17 values"});
    check_refused(bvh_sample() + "1 2 3\n", {"walk.bvh:45: 3 values", "cut short"});
    check_refused(changed_sample("7.77 2.50 ", "7.77 2,50 "), {"walk.bvh:42:", "'2,50'", "decimal mark"});
    for (const std::string word :
         {"2.5.0", "2.123456.0", "2..5", "2x", "-", ".", "1e", "1e+", "1+2", "--1", "0x10", "2.5;", "\xC3\xA9"}) {
        check_refused(changed_sample("7.77 2.50 ", "7.77 " + word + " "), {"walk.bvh:42:", "'" + word + "' is not a"});
    }
    check_refused(replaced(changed_sample("7.77 2.50 ", "7.77 "), "\n", "\r"), {"walk.bvh:42:"});
    check_refused(replaced(changed_sample("7.77 2.50 ", "7.77 "), "\n", "\r\n"), {"walk.bvh:42:"});
}

TEST_CASE("A damaged hierarchy is refused with its line") {
    check_refused("frame,x,y\n", {"walk.bvh:1:", "not a BVH file"});
    check_refused(changed_sample("9.0 -2.0 0.0", "9.0 -2.0"), {"walk.bvh:18:", "three numbers after OFFSET"});
    check_refused(changed_sample("9.0 -2.0", "nan -2.0"), {"walk.bvh:17:", "OFFSET of joint 'Thigh'"});
    check_refused(changed_sample("CHANNELS 6", "CHANNELS 7"), {"walk.bvh:6:", "a channel", "'JOINT'"});
    check_refused(changed_sample("CHANNELS 6", "CHANNELS 5"), {"walk.bvh:5:", "'Yrotation'"});
    check_refused(changed_sample("Xposition Y", "Yposition Y"), {"walk.bvh:5:", "Yposition twice"});
    check_refused(changed_sample("\n}\n", "\n"), {"walk.bvh:35:", "the } of joint 'Hips'"});
    check_refused(changed_sample("Frames: 5", "Frames: -5"), {"walk.bvh:37:", "whole number"});
}

TEST_CASE("A BVH that is cut anywhere before its last number is refused") {
    const std::string text = bvh_sample();
    for (std::size_t size = 0; size <= text.rfind('-') + 1; ++size) {
        check_refusal([&] { return parse(text.substr(0, size)); }, {"in/walk.bvh:"});
    }
}

TEST_CASE("A BVH past a limit is refused") {
    check_refused(changed_sample("Frames: 5", "Frames: 2000000000"), {"walk.bvh:37:", "limit of 10000000"});
    std::string deep = "HIERARCHY\n";
    std::string wide = "HIERARCHY\nROOT r {\n";
    for (int joint = 0; joint < 100'000; ++joint) {
        deep += "JOINT j {\n";
        wide += "JOINT j { }\n";
    }
    check_refused(deep, {"walk.bvh:514:", "deeper than the limit of 512"});
    check_refused(wide, {"limit of 100000 joints"});
}

TEST_CASE("Each value of a row is found, in any order, however the rows are spelt") {
    constexpr int width = 23;
    constexpr int frames = 300;
    std::mt19937 random(1);
    const auto one_of = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
    std::string text = "MOTION\n";
    std::vector<double> values;
    for (int frame = 0; frame < frames; ++frame) {
        const bool is_plain = frame % 3 != 0;
        for (int column = 0; column < width; ++column) {
            const std::string number =
                is_plain ? one_of({"0", "-7", "1.5", "-12345.678901", "0.12345678", "3.141592653589793"})
                         : one_of({"+2", ".5", "-.25", "1e-3", "-2.5E+2", "123456.5", "123456789.25"});
            values.push_back(std::stod(number));
            const bool joins = !is_plain && number.front() == '-' && column > 0;
            text += (joins      ? ""
                     : is_plain ? one_of({" ", " ", "\t", "   "})
                                : one_of({" ", "\n", " # 4 5\n", " // 6\r"})) +
                    number;
        }
        text += one_of({"\n", "\r\n", " \n\n"});
    }
    const TextSource source(text, "rows.bvh");
    const bvh::RowIndex rows = bvh::index_rows(source, 6, width, frames);
    REQUIRE(rows.frames == frames);
    bvh::Cursor cursor(source, rows);
    for (int trial = 0, index = 0; trial < 20'000; ++trial) {
        REQUIRE(cursor.read(index / width, index % width) == values[index]);
        index = static_cast<int>((trial % 7 == 0 ? random() : index + random() % 4) % values.size());
    }
}

TEST_CASE("Assimp is given a number without the zeros that end its decimals, and no others") {
    const auto [word, given] = GENERATE(table<std::string, std::string>({{"7100", "7100"},
                                                                         {"7100.00", "7100"},
                                                                         {"-0.0500", "-0.05"},
                                                                         {"1.5e10", "1.5e10"},
                                                                         {".00", ".00"},
                                                                         {"-.0", "-.0"}}));
    const auto document = parse(changed_sample("88.75", word));
    CHECK(document->assimp_input({toe}).rebuilt.find(' ' + given + ' ') != std::string::npos);
}

TEST_CASE("Numbers are read as the C library reads them, and written so that they read back") {
    std::mt19937 random(1);
    for (int trial = 0; trial < 5000; ++trial) {
        const double value = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), trial % 40 - 20);
        std::ostringstream text;
        text.precision(trial % 19);
        text << (trial % 3 == 0 ? std::scientific : std::fixed) << value;
        // Near the end of a file, and with room for the short cuts.
        const std::string number = text.str() + (trial % 5 == 0 ? "" : " -1.5 2.25 3 4.125 5");
        const char* const end = number.c_str() + number.size();
        REQUIRE(bvh::value_at(number.c_str(), end) == std::stod(number));
        REQUIRE(bvh::end_of_number(number.c_str(), end) == number.c_str() + text.str().size());

        const int decimals = 1 + trial % bvh::most_decimals;
        std::array<char, bvh::longest_number + 1> written{};
        *bvh::Decimal(value, decimals).write(written.data(), '.') = '\0';
        const double rounding = 0.5 * std::pow(10, -decimals) + 4e-16 * std::abs(value);
        REQUIRE(std::abs(std::stod(written.data()) - value) <= rounding);
    }
}

}  // namespace
}  // namespace footplant::test::bvh_files
