// What can be checked without another program. tests/interop holds poses to Autodesk's SDK.

#include <cstring>

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/fbx/scene.h"
#include "footplant/io/limits.h"
#include "support/corpus.h"
#include "support/documents.h"
#include "support/fbx_sample.h"
#include "support/refusal.h"

namespace footplant::test {
namespace {

constexpr int hips = 0;
constexpr int thigh = 1;
constexpr int shin = 2;
constexpr int foot = 3;
constexpr int body = 4;

std::unique_ptr<Document> parsed(std::string bytes) {
    return parse_document(std::move(bytes), "clip.fbx");
}

std::string sample_with(std::string_view old_text, std::string_view new_text) {
    return with_replaced(fbx_sample(), old_text, new_text);
}

void check_refused(const std::string& bytes, std::initializer_list<std::string_view> phrases) {
    check_refusal([&] { return parsed(bytes)->evaluate({.joints = {foot}, .essential = {foot}}); }, phrases);
}

std::size_t count_of(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

std::string overwritten(std::string bytes, std::size_t place, std::uint32_t number) {
    std::memcpy(&bytes.at(place), &number, sizeof number);
    return bytes;
}

std::string with_crlf(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        result += letter == '\n' ? std::string_view("\r\n") : std::string_view(&letter, 1);
    }
    return result;
}

TEST_CASE("An FBX gives its skeleton, its take and its poses") {
    const auto document = parsed(GENERATE(fbx_sample(), binary_fbx(fbx_sample()), with_crlf(fbx_sample())));
    const Skeleton& skeleton = document->skeleton();
    REQUIRE(skeleton.size() == 5);
    CHECK(skeleton[shin].name == "Shin");
    CHECK(skeleton[shin].parent == thigh);
    CHECK(skeleton[body].is_prop);
    CHECK(skeleton.declared_up == Axis::plus_y);
    REQUIRE(document->takes().size() == 1);
    CHECK(document->takes()[0].name == "walk");
    CHECK(document->takes()[0].fps == 25);
    CHECK(document->takes()[0].frames == 5);

    const Clip clip = document->evaluate({.joints = {foot}, .frames = {0, 2}});
    CHECK(clip.times[1] == Approx(0.08));
    CHECK_FALSE(clip.tracks[body].is_loaded());
    CHECK(world_path(skeleton, clip, foot)[0].isApprox(Vec3(10, 5, 0)));
    CHECK(world_path(skeleton, clip, foot)[1].isApprox(Vec3(14, 90, -85)));
    CHECK(document->assimp_blind_spot({foot}).empty());
}

TEST_CASE("ASCII names have their quotation marks back") {
    CHECK(parsed(fbx_sample())->skeleton()[body].name == "The \"body\"");
}

TEST_CASE("Limits that lock two axes make a hinge") {
    const Joint knee = parsed(varied_fbx_sample())->skeleton()[shin];
    CHECK(knee.rotation_channels == 1);
    CHECK(knee.hinge().value_or(Vec3::Zero()).isApprox(Vec3::UnitZ()));
    CHECK_FALSE(parsed(fbx_sample())->skeleton()[shin].hinge());
}

TEST_CASE("A stack whose curves have one key each is no take") {
    std::string text = sample_with("C: \"OP\",32,22", "C: \"OP\",39,22");
    text = with_replaced(text, "*2 { a: 0,7389785280 }", "*1 { a: 0 }");
    CHECK(parsed(text)->takes().empty());
}

TEST_CASE("The coarser time unit of FBX 2020 is honoured") {
    std::string text = sample_with("FBXHeaderVersion: 1003", "FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: 0 }");
    text = with_replaced(text, "0,1847446320,3694892640,5542338960,7389785280", "0,5644800,11289600,16934400,22579200");
    text = with_replaced(text, "a: 0,7389785280", "a: 0,22579200");
    CHECK(parsed(text)->takes().at(0).frames == 5);
    CHECK_FALSE(parsed(text)->assimp_blind_spot({foot}).empty());
}

TEST_CASE("A declared range is the take if it is one cycle, and the keys outside it stay") {
    const std::string longer = sample_with("*2 { a: 0,7389785280 }", "*2 { a: -3694892640,18474463200 }");
    const std::string text = with_replaced(longer, "a: 24836", "a: 24840");  // Eased, so a cut could bend it.
    CHECK(parsed(with_replaced(text, "0,30,90,20,0", "0,30,90,20,60"))->takes().at(0).frames == 13);

    const auto document = parsed(text);
    CHECK(document->takes().at(0).frames == 5);
    CHECK(document->warnings().size() == 1);
    TakeEdits edits{.tracks = {{.joint = hips, .shift = std::vector<Vec3>(5, Vec3::Zero())}}};
    edits.tracks[0].shift[2].x() = 1;
    document->apply({{edits}});
    CHECK(parsed(bytes_of(*document))->takes().at(0).frames == 5);

    const std::vector<fbx::Tick> outside = {-3694892640, -1000000000, 9000000000, 15000000000, 18474463200};
    const std::vector<double> before = fbx::Scene(text, "before").curve(0).sample(outside);
    const std::vector<double> after = fbx::Scene(bytes_of(*document), "after").curve(0).sample(outside);
    for (std::size_t index = 0; index < outside.size(); ++index) {
        CHECK(after[index] == Approx(before[index]).margin(1e-5));
    }
}

TEST_CASE("An edit gives the pose that was meant, and leaves the rest of the text alone") {
    const std::string text = GENERATE(fbx_sample(), with_crlf(fbx_sample()), varied_fbx_sample());
    const bool binary = GENERATE(false, true);
    const auto document = parsed(binary ? binary_fbx(text) : text);
    const TakeEdits edits = wobble(*document, 0, {hips, thigh, foot}, 3);
    const Clip original = whole_take(*document);
    const Clip meant = with_edits(original, edits.tracks);
    document->apply({{edits}});

    const std::string written = bytes_of(*document);
    const Skeleton& skeleton = document->skeleton();
    REQUIRE(greatest_distance(skeleton, original, meant, {foot}) > 1);
    CHECK(greatest_distance(skeleton, meant, whole_take(*document), {foot}) < 1e-4);
    CHECK(greatest_distance(skeleton, meant, whole_take(*parsed(written)), {foot}) < 1e-4);
    if (binary) {
        CHECK(written.size() % 16 == 0);
        CHECK(count_of(written, std::string(16, 'i')) == 1);
        return;
    }
    const std::size_t objects = text.find("Objects:");
    CHECK(count_of(written, text.substr(objects, text.find("AnimationCurve: 31") - objects)) == 1);
    CHECK(count_of(written, "\r\n") == (count_of(text, "\r\n") > 0 ? count_of(written, "\n") : 0));
}

TEST_CASE("New curves are counted in the definitions") {
    const auto document = parsed(fbx_sample());
    document->apply({{wobble(*document, 0, {foot}, 0)}});
    const std::string written = bytes_of(*document);
    CHECK(count_of(written, "Count: 16") == 1);
    CHECK(count_of(written, "\"AnimationCurve\" {\n\t\tCount: 5\n\t}") == 1);
    CHECK(count_of(written, "\"AnimationCurveNode\" {\n\t\tCount: 1\n\t}") == 1);
}

TEST_CASE("Edits that change nothing leave the bytes as they were") {
    const auto document = parsed(varied_fbx_sample());
    const TrackEdit still{thigh, std::vector<Vec3>(5, Vec3::Zero()), std::vector<Quat>(5, Quat::Identity())};
    document->apply({{{.tracks = {still}}}});
    CHECK(bytes_of(*document) == varied_fbx_sample());
}

TEST_CASE("Every real FBX is written back byte for byte") {
    for (const auto& path : real_clips(".fbx")) {
        CAPTURE(path);
        const auto document = load_document(path);
        document->apply({});
        CHECK((bytes_of(*document) == read_file(path)));
    }
}

TEST_CASE("An added curve is a user property with its keys, and adding it again doubles nothing") {
    const auto document = parsed(GENERATE(fbx_sample(), binary_fbx(fbx_sample())));
    const int joint = GENERATE_COPY(foot, body);  // The body has no list of properties.
    const auto add = [&](const std::vector<float>& values) {
        document->apply({{{.curves = {{joint, "left_contact", values}, {joint, "left_speed", values}}}}});
        return bytes_of(*document);
    };
    const std::string once = add({0, 1, 1, 0, 0});
    CHECK(add({0, 1, 1, 0, 0}) == once);
    CHECK(count_of(once, "A+U") == 2);

    const fbx::Scene scene(add({1, 1, 0, 0, 1}), "written");
    const fbx::Driver* driver = scene.layers.at(0).driver(joint, "left_contact");
    REQUIRE(driver != nullptr);
    CHECK(fbx::object_name(scene.tree, scene.curve_nodes[driver->curve_node].node) == "left_contact");
    CHECK(scene.keyed_curve(driver->curve_node, 0)->values() == std::vector<float>{1, 1, 0, 0, 1});
    CHECK(scene.curves.size() == 4);
}

TEST_CASE("A change that a layer hides is refused") {
    std::string text = with_replaced(varied_fbx_sample(), "C: \"OO\",23,12", R"(C: "OO",23,12 C: "OP",24,12,"Weight"
        C: "OP",35,24,"d|Weight")");
    text = with_replaced(text, "Geometry: 6", R"(AnimationCurveNode: 24, "AnimCurveNode::Weight", "" {}
        AnimationCurve: 35, "", "" { KeyTime: *2 { a: 0,3694892640 } KeyValueFloat: *2 { a: 0,100 } } Geometry: 6)");
    const auto document = parsed(text);
    check_refusal([&] { document->apply({{wobble(*document, 0, {thigh}, 0)}}); }, {"'Thigh'", "merge the layers"});
    CHECK(bytes_of(*document) == text);
}

TEST_CASE("A key that is not a number is an error only where it moves an essential joint") {
    const auto document = parsed(sample_with("0,30,90,20,0", GENERATE("0,30,nan,20,0", "0,30,1.#QNAN,20,0")));
    CHECK(document->evaluate({.joints = {foot}, .essential = {thigh}}).tracks[thigh].rotation[2].w() == 1);
    CHECK_FALSE(document->assimp_blind_spot({thigh}).empty());
    check_refused(bytes_of(*document), {"clip.fbx:33:", "'Thigh'", "'walk'", "80 ms"});
}

TEST_CASE("An FBX that is cut anywhere is refused") {
    const std::string whole = GENERATE(fbx_sample(), binary_fbx(fbx_sample()));
    for (std::size_t size = 0; size + 1 < whole.size(); size += 7) {
        CAPTURE(size);
        check_refused(whole.substr(0, size), {"clip.fbx"});
    }
    check_refused(whole.substr(0, whole.size() - 2), {"copy or export it again"});
}

TEST_CASE("Damaged FBX is refused with the place and the cause") {
    const std::string binary = binary_fbx(fbx_sample());
    const std::size_t version = 23;
    const std::size_t vertex_count = binary.find("Vertices") + std::string_view("Verticesf").size();

    check_refused("Dear diary", {"clip.fbx:1:", "not an FBX file"});
    check_refused(sample_with("FBXVersion: 7500", "FBXVersion: 6100"), {"6100", "FBX Converter"});
    check_refused(overwritten(binary, version, 6100), {"6100", "FBX Converter"});
    check_refused(overwritten(binary, version, 8000), {"8000", "newer"});
    check_refused(with_replaced(binary, std::string_view("\x1A\0", 2), "\x1A\1"), {"big-endian"});
    check_refused(with_crlf(binary + std::string(8, '\n')), {"text mode"});
    check_refused(with_replaced(binary, std::string_view(" \0\x1A", 3), "  \x1A"), {"text mode"});
    check_refused(overwritten(binary, vertex_count, 4'000'000'000), {"byte", "limit"});
    check_refused(overwritten(overwritten(binary, vertex_count, 100'000'000), vertex_count + 4, 1), {"does not hold"});
    check_refused(overwritten(binary, binary.find("KeyValueFloat") + 18, 1), {"does not inflate"});
    check_refused(sample_with("*9", "*4000000000"), {"clip.fbx:53:", "does not hold"});
    check_refused(sample_with("0,30,90,20,0", "0,30,90,20"), {"claims 5 values and holds 4"});
    check_refused(sample_with("a: 0,1847446320,", "a: 1847446320,0,"), {"out of order"});
    check_refused(with_replaced(sample_with("LocalStop", "NoStop"), "a: 0,7389785280", "a: 0,99999999999999999"),
                  {"'walk'", "limit"});
    check_refused(sample_with("C: \"OO\",1,0", "C: \"OO\",1,4"), {"'Hips'", "loop"});
    check_refused(sample_with("Model: 4,", "Model: 3,"), {"no id of its own"});
}

TEST_CASE("FBX past the limits of depth is refused") {
    std::string models;
    std::string connections;
    std::string nested;
    for (int id = 100; id < 100 + limits::depth; ++id) {
        models.append("Model: ").append(std::to_string(id)).append(", \"Model::\", \"Null\"\n");
        connections.append("C: \"OO\",").append(std::to_string(id)).append(",");
        connections.append(std::to_string(id == 100 ? 4 : id - 1)).append("\n");
        nested += "Level: {\n";
    }
    const std::string deep = sample_with("Geometry: 6", models + "Geometry: 6");
    check_refused(with_replaced(deep, "C: \"OO\",1,0", connections), {"deeper than the limit"});
    check_refused(fbx_sample() + nested, {"nested"});
}

}  // namespace
}  // namespace footplant::test
