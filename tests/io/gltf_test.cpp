#include "footplant/core/motion/kinematics.h"
#include "footplant/io/clip_reader.h"
#include "footplant/io/gltf/glb.h"
#include "footplant/io/gltf/uri.h"
#include "support/bvh_sample.h"
#include "support/documents.h"
#include "support/gltf_sample.h"
#include "support/refusal.h"
#include "support/scratch.h"

namespace footplant::test::gltf_files {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

enum SampleJoint { armature, hips, thigh, shin, foot, toe };

std::unique_ptr<Document> parse(const std::string& bytes) {
    return parse_document(bytes, "in/leg.glb");
}

void check_refused(const std::string& bytes, std::initializer_list<std::string_view> phrases) {
    check_refusal([&] { return parse(bytes)->evaluate({.joints = {toe}, .essential = {toe}}); }, phrases);
}

/// The walking sample with the value at a JSON pointer replaced by `value`, which is JSON text.
std::string walking_with(const std::string& pointer, const std::string& value) {
    GltfSample sample = GltfSample::walking();
    sample.json[Json::json_pointer(pointer)] = Json::parse(value);
    return sample.glb();
}

/// The take of a file in which the hips have a key at each of `times`.
TakeInfo take_keyed_at(const std::vector<float>& times) {
    GltfSample sample = GltfSample::still();
    sample.json["animations"].push_back(Json::object());
    const int input = sample.add_floats(times, "SCALAR");
    sample.add_channel(GltfSample::hips, "translation", input,
                       sample.add_floats(std::vector<float>(3 * times.size()), "VEC3"));
    return parse(sample.glb())->takes().at(0);
}

double angle_about_x(const Quat& rotation) {
    return degrees(2 * std::atan2(rotation.x(), rotation.w()));
}

Json json_of(const std::string& glb) {
    return Json::parse(gltf::split_glb(glb, "").json);
}

TEST_CASE("A glTF gives its skeleton, its takes and its poses") {
    const GltfSample sample = GltfSample::walking();
    for (const std::string& bytes : {sample.glb(), sample.gltf(), "\xEF\xBB\xBF" + sample.gltf()}) {
        const auto document = parse(bytes);
        const Skeleton& skeleton = document->skeleton();
        CHECK(skeleton[hips].name == "Hips");
        CHECK(skeleton[toe].parent == foot);
        CHECK(skeleton[armature].rotation_channels == 0);
        REQUIRE(document->takes().size() == 1);
        CHECK(document->takes()[0].name == "walk");
        CHECK(document->takes()[0].fps == 30);
        CHECK(document->takes()[0].frames == 6);
        // The root's matrix turns z into x, and moves by 2 along x.
        CHECK(world_path(skeleton, whole_take(*document), thigh)[4].isApprox(Vec3(2.2, 0.9, -0.09), 1e-6));
        CHECK(bytes_of(*document) == bytes);
    }
}

TEST_CASE("Cubic, stepped, quantised, sparse and interleaved samplers are evaluated") {
    const Clip clip = whole_take(*parse(GltfSample::varied().glb()));
    REQUIRE(clip.frames() == 6);
    // Hermite at 0.4 of 1/6 s: the weights are 0.352 for the second value, 0.144 and -0.096 for the tangents.
    CHECK(clip.tracks[hips].translation[2].isApprox(Vec3(0, 1 - 0.096 * 3 / 6, 0.352 + 0.144 * 6 / 6), 1e-6));
    const std::array<double, 6> steps = {0, 0, -30, -30, -30, 10};
    const std::array<double, 6> lifts = {0, 0.25, 0, 0, 0.5, 0};
    for (int frame = 0; frame < clip.frames(); ++frame) {
        CAPTURE(frame);
        CHECK(angle_about_x(clip.tracks[thigh].rotation[frame]) == Approx(steps[frame]).margin(1e-4));
        CHECK(angle_about_x(clip.tracks[shin].rotation[frame]) == Approx(18 * frame).margin(1e-4));
        CHECK(clip.tracks[toe].translation[frame] == Vec3(0, lifts[frame], 0));
        CHECK(clip.tracks[foot].scale[frame].isApprox(Vec3::Constant(1 + 0.2 * frame), 1e-6));
    }
}

TEST_CASE("The frames of a glTF take are found from its key times") {
    const auto check = [](const std::vector<float>& times, double fps, int frames) {
        const TakeInfo take = take_keyed_at(times);
        CAPTURE(times);
        CHECK(take.fps == Approx(fps).epsilon(1e-5));
        CHECK(take.frames == frames);
        CHECK(take.start_time == times.front());
    };
    check({1 / 24.0F, 2 / 24.0F, 3 / 24.0F}, 24, 3);
    check({0, 0.033F, 0.067F, 0.1F}, 30, 4);                // Rounded to milliseconds.
    check({0, 1 / 72.0F, 9 / 72.0F, 20 / 72.0F}, 72, 21);   // Reduced.
    check({0, 5 / 24.0F, 12 / 24.0F, 19 / 24.0F}, 24, 20);  // Poses.
    check({2, 3}, 30, 31);
    check({0, 0.1234F, 0.3771F, 1.0137F}, 30 / 1.0137, 31);  // On no grid: the ends still fall on frames.
    CHECK(take_keyed_at({0, 1}).name == "animation_0");
}

TEST_CASE("Animations that move no node are no takes, and a pointer to a node's property is a channel") {
    CHECK(parse(GltfSample::still().gltf())->takes().empty());
    CHECK(parse(walking_with("/animations/0/channels", R"([{"sampler": 0, "target": {"node": 0, "path": "weights"}}])"))
              ->takes()
              .empty());
    const auto pointed = parse(walking_with("/animations/0/channels/1/target", R"({"path": "pointer",
        "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/3/rotation"}}})"));
    CHECK(angle_about_x(whole_take(*pointed).tracks[thigh].rotation[3]) == Approx(-20));
}

TEST_CASE("An edited glTF has the intended pose, whatever its samplers were") {
    for (const GltfSample& sample : {GltfSample::walking(), GltfSample::varied()}) {
        for (const std::string& bytes : {sample.glb(), sample.gltf()}) {
            const auto document = parse(bytes);
            const std::vector<int> joints = all_joints(document->skeleton());
            const TakeEdits edits = wobble(*document, 0, {hips, thigh, shin, foot}, 0.03);
            const Clip intended = with_edits(whole_take(*document), edits.tracks);
            REQUIRE(greatest_distance(document->skeleton(), intended, whole_take(*document), joints) > 0.1);
            document->apply({{edits}});
            const Clip written = whole_take(*parse(bytes_of(*document)));
            CHECK(greatest_distance(document->skeleton(), intended, written, joints) < 1e-6);
            CHECK(greatest_distance(document->skeleton(), whole_take(*document), written, joints) == 0);
        }
    }
}

TEST_CASE("Only the changed samplers of a GLB are replaced") {
    GltfSample sample = GltfSample::walking();
    Json& samplers = sample.json["animations"][0]["samplers"];
    samplers[1]["extras"] = {{"keep", true}};
    sample.json["animations"][0]["channels"].push_back(
        {{"sampler", 2}, {"target", {{"node", 0}, {"path", "rotation"}}}});
    const std::string other_chunk("\4\0\0\0XTRAdata", 12);
    std::string bytes;
    gltf::write_glb({sample.json.dump(), sample.buffer, other_chunk}, "",
                    [&](std::string_view piece) { bytes += piece; });
    const auto document = parse(bytes);

    SECTION("an edit that changes nothing") {
        document->apply(
            {{{.tracks = {{hips, std::vector<Vec3>(6, Vec3::Zero()), std::vector<Quat>(6, Quat::Identity())}}}}});
        CHECK(bytes_of(*document) == bytes);
    }
    SECTION("a sampler of its own, a shared one, and none") {
        TakeEdits edits = wobble(*document, 0, {thigh, shin, foot}, 0);
        document->apply({{edits}});
        const std::string written = bytes_of(*document);
        const gltf::Chunks chunks = gltf::split_glb(written, "");
        CHECK(chunks.binary.value_or("").starts_with(sample.buffer));
        CHECK(chunks.others == other_chunk);
        std::vector<std::string> changes;
        for (const Json& change : Json::diff(sample.json, json_of(written))) {
            changes.push_back(change["op"].get<std::string>() + " " + change["path"].get<std::string>());
        }
        CHECK(changes == std::vector<std::string>{
                             "add /accessors/-", "add /accessors/-", "add /accessors/-", "add /accessors/-",
                             "replace /animations/0/channels/2/sampler", "add /animations/0/channels/-",
                             "replace /animations/0/samplers/1/input", "replace /animations/0/samplers/1/output",
                             "add /animations/0/samplers/-", "add /animations/0/samplers/-", "add /bufferViews/-",
                             "replace /buffers/0/byteLength"});
        CHECK(angle_about_x(whole_take(*parse(written)).tracks[toe].rotation[2]) == Approx(40));
    }
}

TEST_CASE("Steps stay steps, and the JSON keeps its spelling") {
    const std::string text = replaced(GltfSample::varied().gltf(), "2.5,", "2.50E0 ,\t123456789012345678901234567890,");
    const auto document = parse(text);
    document->apply({{wobble(*document, 0, {hips, thigh}, 0.03)}});
    const std::string written = bytes_of(*document);
    CHECK(written.substr(written.find("\"extensions\"")) == text.substr(text.find("\"extensions\"")));
    const Json samplers = Json::parse(written)["animations"][0]["samplers"];
    CHECK(samplers[0]["interpolation"] == "LINEAR");
    CHECK(samplers[1]["interpolation"] == "STEP");
}

TEST_CASE("Keys between frames survive an edit") {
    GltfSample sample = GltfSample::still();
    sample.json["animations"].push_back(Json::object());
    const int input = sample.add_floats({0, 0.0123F, 0.0771F, 0.2037F}, "SCALAR");
    sample.add_channel(GltfSample::shin, "rotation", input, sample.add_floats(turns_about_x({0, 50, 10, 0}), "VEC4"));
    const auto document = parse(sample.glb());
    document->apply({{wobble(*document, 0, {shin}, 0)}});
    const Json json = json_of(bytes_of(*document));
    CHECK(json["accessors"].back()["count"] == document->takes()[0].frames + 2);
}

TEST_CASE("Buffers and images beside a glTF are copied unchanged to its new place") {
    const Scratch scratch;
    GltfSample sample = GltfSample::walking();
    sample.json["images"] = {{{"uri", "maps/skin.png"}}, {{"uri", "../secret.png"}}, {{"uri", "run.gltf"}}};
    write_file(scratch / "in/leg.gltf", sample.gltf("data/my%20keys.bin"));
    write_file(scratch / "in/data/my keys.bin", sample.buffer);
    write_file(scratch / "in/maps/skin.png", "pixels");
    write_file(scratch / "in/run.gltf", "another clip");
    write_file(scratch / "secret.png", "private");

    const auto document = load_document(scratch / "in/leg.gltf");
    CHECK(document->companions() == std::vector{scratch / "in/data/my keys.bin", scratch / "in/maps/skin.png"});
    CHECK(document->warnings().size() == 2);
    CHECK(document->outputs(scratch / "in/cleaned.gltf").size() == 1);
    document->apply({{wobble(*document, 0, {hips, shin}, 0.03)}});
    save_document(*document, scratch / "out/deep/leg.gltf");

    std::vector<fs::path> written(fs::recursive_directory_iterator(scratch / "out"), {});
    CHECK(std::count_if(written.begin(), written.end(), [](auto& path) { return fs::is_regular_file(path); }) == 3);
    CHECK(read_file(scratch / "out/deep/data/my keys.bin") == sample.buffer);
    CHECK(read_file(scratch / "out/deep/maps/skin.png") == "pixels");
    CHECK(greatest_distance(document->skeleton(), whole_take(*document),
                            whole_take(*load_document(scratch / "out/deep/leg.gltf")), {toe}) == 0);
}

TEST_CASE("A buffer is followed only inside the file's own folder, and must be whole") {
    const Scratch scratch;
    GltfSample sample = GltfSample::walking();
    sample.add_view("\n\n\n\n", 4);
    write_file(scratch / "outside.bin", sample.buffer);
    write_file(scratch / "in/cut.bin", sample.buffer.substr(1));
    write_file(scratch / "in/text.bin", replaced(sample.buffer, "\n", "\r\n"));
    write_file(scratch / "in/lfs.bin", "version https://git-lfs.github.com/spec/v1\n");
    fs::create_symlink("../outside.bin", scratch / "in/link.bin");
    fs::create_directory_symlink("..", scratch / "in/up");
    const auto check = [&](const std::string& uri, std::string_view phrase) {
        check_refusal([&] { return parse_document(sample.gltf(uri), scratch / "in/leg.gltf"); },
                      {"leg.gltf: buffers[0]", phrase});
    };
    const std::string absolute = (scratch / "outside.bin").string();
    for (const std::string& uri :
         std::vector<std::string>{"../outside.bin", "a/../../outside.bin", "%2e%2E%2Foutside.bin", "..\\outside.bin",
                                  "link.bin", "up/outside.bin", absolute, "file://" + absolute, "scheme:cut.bin"}) {
        check(uri, "not within the file's own folder");
    }
    check("absent.bin", "absent.bin: cannot be read");
    check("cut.bin", "cut short");
    check("text.bin", "text-mode");
    check("lfs.bin", "Git LFS");
    check("data:application/octet-stream;base64,a!b", "base64");
}

TEST_CASE("Data URIs are standard base64") {
    const std::string prefix = "data:application/octet-stream;base64,";
    for (const auto& [bytes, letters] : {std::pair("f", "Zg=="), std::pair("fo", "Zm8="),
                                         std::pair("foobar", "Zm9vYmFy"), std::pair("\xFB\xFF", "+/8=")}) {
        CHECK(gltf::encode_data_uri(bytes) == prefix + letters);
        CHECK(gltf::decode_data_uri(prefix + letters) == bytes);
    }
}

TEST_CASE("A damaged glTF is refused with the place") {
    const std::string glb = GltfSample::walking().glb();
    check_refused(glb.substr(0, glb.size() - 4), {"in/leg.glb: byte 8", "cut short"});
    check_refused(replaced(walking_with("/nodes/0/name", "\"\"") + "\n", "\n", "\r\n"),
                  {"it is damaged by a text-mode"});
    check_refused(replaced(glb, "glTF\2", "glTF\1"), {"GLB version 1", "glTF 2.0"});
    check_refused(GltfSample::walking().gltf().substr(0, 60), {"in/leg.glb:5:", "cut short"});
    check_refused("{\n\"asset\": NaN}", {"in/leg.glb:2:", "'NaN}'"});
    check_refused("{}", {"not a glTF file"});
    check_refused(walking_with("/asset/version", "\"1.0\""), {"asset.version is '1.0'"});
    check_refused(walking_with("/nodes/0/children", "[5]"), {"loop of nodes"});
    check_refused(walking_with("/nodes/0/children", "[2]"), {"nodes[2] has more than one parent"});
    check_refused(walking_with("/nodes/1/translation", "[0, 1]"), {"nodes[1].translation must be 3 numbers"});
    check_refused(walking_with("/nodes/5/matrix/4", "0.5"), {"nodes[5] 'Armature' has a matrix with a shear"});
    check_refused(walking_with("/animations/0/samplers/1/output", "9"), {"samplers[1].output must be a whole number"});
    check_refused(walking_with("/animations/0/samplers/1/interpolation", "\"CUBICSPLINE\""), {"6 values for 6 key"});
    check_refused(walking_with("/animations/0/channels/1/target/node", "2"), {"channels[2] animates the same"});
    check_refused(walking_with("/accessors/1/count", "7"), {"accessors[1] runs past the end"});
    check_refused(walking_with("/bufferViews/1/byteOffset", "4000"), {"bufferViews[1] runs past the end"});
    check_refused(walking_with("/accessors/0/bufferView", "2"), {"accessors[0]", "out of order"});
    check_refused(walking_with("/bufferViews/1/extensions", R"({"EXT_meshopt_compression": {}})"),
                  {"before compressing"});

    GltfSample sample = GltfSample::walking();
    sample.buffer.replace(sample.buffer.size() - 4, 4, "\xFF\xFF\xFF\xFF");  // The shin's last key becomes NaN.
    check_refused(sample.glb(), {"nodes[2] 'Shin'", "frame 5 of take 'walk'"});
    CHECK(parse(sample.glb())->evaluate({.joints = {toe}, .essential = {shin}}).tracks[shin].rotation[5].w() == 1);
}

TEST_CASE("A glTF past a limit is refused") {
    check_refused(std::string(200'000, '['), {"nested deeper than the limit"});
    check_refused(walking_with("/accessors/1/count", "2000000000"), {"accessors[1].count"});
    check_refused(walking_with("/accessors/0", R"({"componentType": 5126, "count": 100000000, "type": "SCALAR"})"),
                  {"accessors[0] has no data"});
    check_refusal([] { return take_keyed_at({0, 4000}); }, {"animations[0] 'animation_0' is longer than the limit"});
    GltfSample deep = GltfSample::still();
    for (int node = 5; node < 600; ++node) {
        deep.json["nodes"].push_back({{"children", {node}}});
    }
    check_refused(deep.glb(), {"deeper than the limit of 512"});
}

}  // namespace
}  // namespace footplant::test::gltf_files
