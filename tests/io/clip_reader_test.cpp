#include "footplant/io/clip_reader.h"

#include <sstream>

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/fbx/scene.h"
#include "support/bvh_sample.h"
#include "support/corpus.h"
#include "support/documents.h"
#include "support/fbx_sample.h"
#include "support/gltf_sample.h"
#include "support/refusal.h"

namespace footplant::test {
namespace {

/// A document that hands Assimp another file than its own: a blind spot that it does not know of.
class Misleading final : public Document {
public:
    Misleading(const std::string& own, std::string other)
        : own_(parse_document(own, "walk.bvh")), other_(std::move(other)) {}

    [[nodiscard]] const std::filesystem::path& path() const override { return own_->path(); }
    [[nodiscard]] const Skeleton& skeleton() const override { return own_->skeleton(); }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return own_->takes(); }
    [[nodiscard]] std::vector<Warning> warnings() const override { return {}; }
    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override { return own_->evaluate(request); }
    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& /*essential*/) const override { return {}; }
    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& essential) const override {
        AssimpInput input = own_->assimp_input(essential);
        input.rebuilt = other_;
        return input;
    }
    void apply(const Edits& /*edits*/) override {}
    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& /*target*/) const override { return {}; }

private:
    std::unique_ptr<Document> own_;
    std::string other_;
};

const std::vector<int> bvh_leg = {3, 4, 5, 6};

void check_passed_over(const Document& document, const std::vector<int>& essential, std::string_view cause) {
    const ClipReader reader(document, Reader::automatic, essential);
    CAPTURE(reader.reason(), cause);
    CHECK(reader.reader() == Reader::native);
    CHECK(reader.reason().find(cause) != std::string::npos);
    CHECK(greatest_distance(document.skeleton(), reader.read({.joints = essential}), whole_take(document), essential) ==
          0);
    check_refusal([&] { return ClipReader(document, Reader::assimp, essential).reader(); },
                  {document.path().string(), cause, "--reader"});
}

/// The longest side of the box around all joints, at the first frame.
double height_of(const Skeleton& skeleton, const Clip& clip) {
    std::vector<WorldTransform> pose;
    forward_kinematics(skeleton, clip, 0, all_joints(skeleton), pose);
    Eigen::AlignedBox3d box;
    for (const WorldTransform& joint : pose) {
        box.extend(joint.position);
    }
    return box.sizes().maxCoeff();
}

TEST_CASE("Assimp is the default reader, and its values are the ones used") {
    const Misleading document(bvh_sample(), replaced(bvh_sample(), "88.75", "88.751"));
    const ClipReader reader(document, Reader::automatic, bvh_leg);
    CHECK(reader.reader() == Reader::assimp);
    CHECK(reader.reason().empty());
    const Clip clip = reader.read({.joints = {2, 6}, .frames = {2, 4}});
    CHECK(clip.tracks[0].translation[0].y() == Approx(88.751).epsilon(1e-7));
    CHECK(clip.tracks[2].is_loaded());
    CHECK(clip.times == std::vector{2 / 30.0, 4 / 30.0});

    const ClipReader native(document, Reader::native, bvh_leg);
    CHECK(native.reader() == Reader::native);
    CHECK(native.reason().empty());
    CHECK(native.read({.joints = {0}}).tracks[0].translation[2].y() == 88.75);
}

TEST_CASE("Assimp is passed over when it disagrees with the document, or fails") {
    const auto check = [](std::string_view old, std::string_view other, std::string_view cause) {
        check_passed_over(Misleading(bvh_sample(), replaced(bvh_sample(), old, other)), bvh_leg, cause);
    };
    check("88.75", "88.78", "misplaces joint 'Thigh' at frame 2");
    check("45.00", "45.1", "misplaces joint 'Shin' at frame 2");
    check("Shin", "Calf", "does not find joint 'Shin'");
    check("MOTION", "NOTION", "Assimp refuses");
}

TEST_CASE("A long BVH is read whole from Assimp's parts, of which the first is still and the last has one row") {
    const std::string sample = bvh_sample();
    const std::size_t motion = sample.find('\n', sample.find("Time:")) + 1;
    std::vector<std::string> rows;
    std::istringstream lines(sample.substr(motion));
    for (std::string row; std::getline(lines >> std::ws, row);) {
        rows.push_back(row + '\n');
    }
    std::string text = replaced(sample.substr(0, motion), "Frames: 5", "Frames: 4097");
    for (std::size_t frame = 0; frame < 4097; ++frame) {
        text += rows[frame < 2048 ? 0 : frame % rows.size()];
    }
    const auto bvh = parse_document(text, "walk.bvh");
    REQUIRE(bvh->assimp_parts(bvh_leg).size() == 3);
    const ClipReader reader(*bvh, Reader::assimp, bvh_leg);
    CHECK(greatest_distance(bvh->skeleton(), reader.read({.joints = bvh_leg}), whole_take(*bvh), bvh_leg) < 1e-3);
    const ClipRequest some{.joints = bvh_leg, .frames = {2047, 4096}};
    CHECK(greatest_distance(bvh->skeleton(), reader.read(some), bvh->evaluate(some), bvh_leg) < 1e-3);
}

TEST_CASE("Assimp's blind spots in BVH are named") {
    const auto check = [](const std::string& text, std::string_view cause) {
        check_passed_over(*parse_document(text, "walk.bvh"), bvh_leg, cause);
    };
    const std::string plain = bvh_sample();
    check("\xEF\xBB\xBF" + plain, "byte-order mark");
    check(replaced(plain, "Thigh", "L Thigh"), "space");
    check(replaced(plain, "OFFSET", "Offset"), "letter case");
    check(replaced(plain, "End Site", "End Site Tip"), "End Site");
    check(replaced(plain, "Frames: 5", "Frames:5"), "colon");
    check(replaced(plain, "Frames: 5", "Frames: 4"), "more rows");
    check(replaced(plain, "Thigh", "Shin"), "more than one joint is named 'Shin'");
    check(replaced(plain, "3 Xrotation Yrotation Zrotation", "3 Xscale Yscale Zscale"), "scale channels");
    check(replaced(plain, "3 Yrotation Xrotation Zrotation", "3 Xposition Xrotation Zrotation"), "not six channels");
    check(replaced(plain, "7.77", "nan"), "not finite");
}

TEST_CASE("Only what moves the essential joints is a blind spot") {
    const auto bvh = parse_document(replaced(bvh_sample(), "3 Xrotation Y", "3 Xposition Y"), "walk.bvh");
    const ClipReader reader(*bvh, Reader::assimp, bvh_leg);
    CHECK(reader.read({.joints = {1}}).tracks[1].translation[0].x() == 7.77);
    const auto twice_named = parse_document(replaced(bvh_sample(), "Spine", "Shin"), "walk.bvh");
    CHECK(ClipReader(*twice_named, Reader::automatic, bvh_leg).reader() == Reader::assimp);

    const auto gltf = parse_document(GltfSample::varied().glb(), "leg.glb");
    CHECK(ClipReader(*gltf, Reader::automatic, {0}).reader() == Reader::assimp);
    check_passed_over(*gltf, {5}, "joint 'Hips' has cubic keys in take 'varied'");
}

TEST_CASE("Assimp is given an FBX's own keys, without the mesh and the other joints") {
    const auto fbx = parse_document(GENERATE(fbx_sample(), binary_fbx(fbx_sample())), "clip.fbx");
    const fbx::Scene own(bytes_of(*fbx), "own");
    const fbx::Scene given(fbx->assimp_input({1}).rebuilt, "given");
    REQUIRE(given.skeleton.size() == 2);
    CHECK(given.skeleton[1].name == "Thigh");
    CHECK(given.tree.binary == own.tree.binary);
    CHECK(given.tree.bytes.find("Geometry") == std::string::npos);
    REQUIRE(given.curves.size() == 2);
    for (const int curve : {0, 1}) {
        CHECK(given.key_times(curve) == own.key_times(curve));
        CHECK(given.curve(curve).values() == own.curve(curve).values());
    }
}

TEST_CASE("Assimp is not given an FBX curve that has no keys, on which it crashes") {
    std::string text = with_replaced(fbx_sample(), "KeyTime: *2 { a: 0,7389785280 }", "KeyTime: *0 { a: }");
    text = with_replaced(text, "KeyValueFloat: *2 { a: 0,8 }", "KeyValueFloat: *0 { a: }");
    text = with_replaced(text, "KeyAttrRefCount: *1 { a: 2 }", "KeyAttrRefCount: *1 { a: 0 }");
    const auto fbx = parse_document(text, "clip.fbx");
    CHECK(fbx::Scene(fbx->assimp_input({1}).rebuilt, "given").curves.size() == 1);
    const Clip clip = ClipReader(*fbx, Reader::automatic, {1}).read({.joints = {1}});
    CHECK(greatest_distance(fbx->skeleton(), clip, whole_take(*fbx), {1}) < 1e-4);
}

TEST_CASE("Assimp reads a glTF with repeated names and sparse accessors, but not quantised values") {
    GltfSample sample = GltfSample::varied();
    nlohmann::json& channels = sample.json["animations"][0]["channels"];
    channels.erase(0);
    check_passed_over(*parse_document(sample.glb(), "leg.glb"), {5}, "stepped keys");
    channels.erase(0);
    check_passed_over(*parse_document(sample.glb(), "leg.glb"),
                      all_joints(parse_document(sample.glb(), "leg.glb")->skeleton()), "quantised keys");
    channels.erase(0);
    sample.json["nodes"][0]["name"] = "Hips";
    const auto document = parse_document(sample.glb(), "leg.glb");
    const std::vector<int> joints = all_joints(document->skeleton());
    const Clip clip = ClipReader(*document, Reader::assimp, joints).read({.joints = joints});
    CHECK(greatest_distance(document->skeleton(), clip, whole_take(*document), joints) < 1e-6);
}

TEST_CASE("Real BVH and GLB clips: the readers agree, nothing changes unasked, and an edit lands") {
    for (const std::string_view extension : {".bvh", ".glb"}) {
        for (const std::filesystem::path& path : real_clips(extension)) {
            CAPTURE(path);
            const auto document = load_document(path);
            const Skeleton& skeleton = document->skeleton();
            const std::vector<int> joints = all_joints(skeleton);
            CHECK((bytes_of(*document) == read_file(path)));
            const ClipReader reader(*document, Reader::assimp, joints);
            // 0.01 cm for a figure that is 1 m across, as one that crouches is.
            const double tolerance = 1e-4 * height_of(skeleton, document->evaluate({.joints = joints, .frames = {0}}));
            for (int take = 0; take < std::ssize(document->takes()); ++take) {
                const Clip imported = reader.read({.take = take, .joints = joints});
                CHECK(greatest_distance(skeleton, imported, whole_take(*document, take), joints) < tolerance);
            }

            std::vector<int> edited = joints;
            std::erase_if(edited, [&](int joint) { return joint > 10 || skeleton[joint].rotation_channels < 3; });
            const TakeEdits edits = wobble(*document, 0, edited, 100 * tolerance);
            const Clip intended = with_edits(document->evaluate({.joints = edited}), edits.tracks);
            document->apply({{edits}});
            const Clip written = parse_document(bytes_of(*document), path)->evaluate({.joints = edited});
            CHECK(greatest_distance(skeleton, intended, written, edited) < tolerance / 10);
        }
    }
}

}  // namespace
}  // namespace footplant::test
