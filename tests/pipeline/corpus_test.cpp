// What must hold of real clips, which have no true labels.

#include <cmath>

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/motion/signal.h"
#include "footplant/pipeline.h"
#include "support/catch.h"
#include "support/corpus.h"
#include "support/documents.h"

namespace footplant::test {
namespace {

const Options native{.reader = Reader::native};

std::vector<std::filesystem::path> all_clips() {
    std::vector<std::filesystem::path> clips;
    for (const char* extension : {".bvh", ".fbx", ".glb"}) {
        const auto found = real_clips(extension);
        clips.insert(clips.end(), found.begin(), found.end());
    }
    return clips;
}

/// The paths of the pelvis and the leg joints, in metres of the reference body.
std::vector<Path> leg_paths(const Document& document, const TakeResult& take) {
    std::vector<int> joints = {take.pelvis.index};
    for (const FootResult& foot : take.feet) {
        joints.insert(joints.end(),
                      {foot.hip.index, foot.knee.index, foot.ankle.index, foot.toe_joint.value_or(foot.ankle).index});
    }
    const Clip clip = document.evaluate({take.index, joints});
    return tabulate<Path>(count(joints), [&](int i) {
        Path path = world_path(document.skeleton(), clip, joints[i]);
        for (Vec3& point : path) {
            point *= reference_leg_length / take.leg_length;
        }
        return path;
    });
}

Signal moves(const std::vector<Path>& from, const std::vector<Path>& to) {
    Signal distances;
    for (int joint = 0; joint < count(from); ++joint) {
        for (int frame = 0; frame < count(from[joint]); ++frame) {
            distances.push_back((to[joint][frame] - from[joint][frame]).norm());
        }
    }
    return distances;
}

bool warns(const TakeResult& take, std::string_view code) {
    return std::any_of(take.warnings.begin(), take.warnings.end(),
                       [&](const Warning& one) { return one.code == code; });
}

void check_cycle(const TakeResult& take, const std::vector<Path>& input, const std::vector<Path>& output) {
    CHECK(quantile(moves(input, output), 1) < 0.1);
    for (const FootResult& foot : take.feet) {
        CHECK((!foot.toe.empty() || warns(take, "stylised_cycle")));
    }
    CHECK((take.after->slide < 0.02 || warns(take, "stylised_cycle")));
    const auto correction = [&](int joint, int frame) -> Vec3 { return output[joint][frame] - input[joint][frame]; };
    double seam = 0;
    double elsewhere = 0;
    for (int joint = 0; joint < count(input); ++joint) {
        seam = std::max(seam, (correction(joint, 0) - correction(joint, take.frames - 1)).norm());
        for (int frame = 1; frame < take.frames; ++frame) {
            elsewhere = std::max(elsewhere, (correction(joint, frame) - correction(joint, frame - 1)).norm());
        }
    }
    const bool repeats = (input.back().front() - input.back().back()).norm() < 0.002;
    CAPTURE(seam, elsewhere);
    // Where the last frame is no repeat, the seam is a step like any other, and may happen to be the largest.
    // Or a plant that ends at the seam is held up to it: then each joint's step there is like its others.
    const bool blends_in = std::ranges::all_of(output, [&](const Path& path) {
        const auto steps = tabulate<double>(take.frames - 1, [&](int i) { return (path[i + 1] - path[i]).norm(); });
        return !repeats && (path.front() - path.back()).norm() < std::ranges::max(steps);
    });
    CHECK((seam <= (repeats ? 0.002 : 1.25 * elsewhere) || blends_in || warns(take, "open_loop")));
}

TEST_CASE("no real take is moved far, made to pop, or moved again by a second pass") {
    const std::filesystem::path file = GENERATE(from_range(all_clips()));
    const auto original = load_document(file);
    const auto once = load_document(file);
    const Result result = clean(*once, native);
    const auto twice = parse_document(bytes_of(*once), file);
    REQUIRE(clean(*twice, native).takes.size() == result.takes.size());
    for (const TakeResult& take : result.takes) {
        CAPTURE(file, take.name);
        const std::vector<Path> input = leg_paths(*original, take);
        const std::vector<Path> output = leg_paths(*once, take);
        CHECK(is_within(take.after->slide, take.before.slide + 1e-4));
        CHECK(is_within(take.after->pop, std::max(1.2 * take.before.pop, 10.0)));
        CHECK(is_within(take.after->penetration, take.before.penetration + 0.005));
        // The limits of never worse hold for any take. One that hardly slides needs far less than they allow.
        CHECK(quantile(moves(input, output), 1) < (take.before.support >= 0.15 ? 0.25 : 0.15));
        if (take.motion == Motion::in_place && take.loop) {
            check_cycle(take, input, output);
        } else if (take.feet.size() == 2 && take.outcome != TakeOutcome::partly) {
            CHECK(quantile(moves(output, leg_paths(*twice, take)), 0.95) < 0.01);
        }
    }
}

/// Takes `offsets` off the pelvis, which must be a root.
TakeResult less(const Document& cleaned, const TakeResult& take, const Path& offsets) {
    const auto document = parse_document(bytes_of(cleaned), cleaned.path());
    const auto shifts = tabulate<Vec3>(count(offsets), [&](int frame) -> Vec3 { return -offsets[frame]; });
    document->apply({{{take.index, {{take.pelvis.index, shifts}}}}});
    return annotate(*parse_document(bytes_of(*document), cleaned.path()), native).takes.at(take.index);
}

TEST_CASE("a straight, steady walk or run is found in place once its travel is taken out", "[.corpus]") {
    const std::filesystem::path corpus = corpus_or_skip();
    const char* name = GENERATE("accad/Male1_B3_Walk.bvh", "accad/Male1_B6_WalkBackwards.bvh",
                                "accad/Male1_C03_Run.bvh", "cmu/12_03.bvh", "cmu-daz/02_02.bvh");
    CAPTURE(name);
    const auto document = load_document(corpus / name);
    REQUIRE(clean(*document, native).takes.at(0).motion == Motion::travelling);
    const TakeResult take = annotate(*document, native).takes.at(0);
    Path root = world_path(document->skeleton(), whole_take(*document), take.pelvis.index);
    for (Vec3& point : root) {
        point.y() = 0;
    }
    const int first = warns(take, "rest_pose_frame") ? 1 : 0;
    const Vec3 step = (root.back() - root[first]) / (take.frames - 1 - first);
    const double speed = step.norm() * take.fps;

    const TakeResult lined =
        less(*document, take, tabulate<Vec3>(take.frames, [&](int frame) -> Vec3 { return frame * step; }));
    CHECK(lined.motion == Motion::in_place);
    CHECK(lined.ground_speed == Approx(speed).epsilon(0.03));
    for (int foot = 0; foot < 2; ++foot) {
        const std::vector<Contact>& expected = take.feet[foot].toe;
        REQUIRE(lined.feet[foot].toe.size() == expected.size());
        for (int i = 0; i < count(expected); ++i) {
            CHECK(std::abs(lined.feet[foot].toe[i].start - expected[i].start) <= std::ceil(take.fps / 30 - 0.01));
            CHECK(std::abs(lined.feet[foot].toe[i].end - expected[i].end) <= std::ceil(take.fps / 30 - 0.01));
        }
    }
    const TakeResult zeroed = less(*document, take, root);
    CHECK(zeroed.motion == Motion::in_place);
    CHECK(zeroed.ground_speed == Approx(speed).epsilon(0.15));
}

TEST_CASE("each kind of real motion is told for what it is", "[.corpus]") {
    const std::filesystem::path corpus = corpus_or_skip();
    const std::filesystem::path file = GENERATE(from_range(all_clips()));
    const std::string maker = file.lexically_relative(corpus).begin()->string();
    const bool sells_cycles = maker == "quaternius" || maker == "kenney" || maker == "makehuman" || maker == "gltf";
    for (const TakeResult& take : annotate(*load_document(file), native).takes) {
        CAPTURE(file, take.name);
        const auto is = [&](const char* word) { return take.name.find(word) != std::string::npos; };
        if (is("Idle") || is("Dance") || is("A1_Stand")) {
            CHECK(take.motion == Motion::stationary);
        } else if (!sells_cycles) {
            CHECK(take.motion != Motion::in_place);
        } else if ((is("Walk") || is("walk") || is("Run")) && !is("Jump")) {
            CHECK(take.motion == Motion::in_place);
        }
        CHECK((take.loop || take.motion != Motion::in_place));
    }
}

}  // namespace
}  // namespace footplant::test
