#include "footplant/core/clean_clip.h"

#include "footplant/core/motion/signal.h"
#include "support/catch.h"
#include "support/outcome.h"
#include "support/refusal.h"

namespace footplant::test {
namespace {

TEST_CASE("a clip in memory is cleaned as its file is") {
    const Gait sliding = with_root_scale(perform(walk()), 1.25);
    REQUIRE(slide(sliding) > 0.2);
    const CleanedClip cleaned = clean_clip(sliding.skeleton, sliding.clip);
    Gait result = sliding;
    result.clip = cleaned.clip;
    CHECK(slide(result) < 0.005);

    const auto through_file = clean_gait(sliding);
    CHECK(greatest_move(result, through_file.gait) < 1e-4);
    const TakeResult& take = cleaned.result.takes.at(0);
    CHECK(take.fps == Approx(30));
    CHECK(take.changed);
    CHECK(take.after->slide == Approx(through_file.take.after->slide).margin(1e-4));

    const TakeResult annotated = annotate_clip(sliding.skeleton, sliding.clip).takes.at(0);
    CHECK(annotated.before.slide == take.before.slide);
    CHECK(annotated.feet[0].toe.size() == take.feet[0].toe.size());
    CHECK_FALSE(annotated.after);
}

TEST_CASE("a clip in memory is repaired, even if its feet need nothing") {
    const Gait truth = perform(stand(3));
    Gait popped = truth;
    popped.clip.tracks[0].translation.values[40].x() += 0.1;
    const CleanedClip cleaned = clean_clip(popped.skeleton, popped.clip, {.take = {.repair = true}});
    CHECK((cleaned.clip.tracks[0].translation[40] - truth.clip.tracks[0].translation[40]).norm() < 0.001);
    const TakeResult& take = cleaned.result.takes.at(0);
    CHECK(take.outcome == TakeOutcome::cleaned);
    CHECK((take.warnings.size() == 1 && take.warnings[0].code == "repaired_pop" && take.warnings[0].start == 40));
}

TEST_CASE("a channel that is left empty keeps its rest value") {
    const Gait gait = with_root_scale(perform(walk()), 1.25);
    Clip sparse = gait.clip;
    for (int joint = 1; joint < gait.skeleton.size(); ++joint) {
        sparse.tracks[joint].translation = sparse.tracks[joint].scale = {};
    }
    CHECK(annotate_clip(gait.skeleton, sparse).takes.at(0).before.slide ==
          Approx(annotate_clip(gait.skeleton, gait.clip).takes.at(0).before.slide));
}

TEST_CASE("labels that do not fit the take are refused") {
    const Gait gait = perform(walk());
    const auto refused = [&](const std::vector<FootLabels>& labels, std::string_view phrase) {
        const Options options{.labels = [&](const TakeResult& /*take*/) { return labels; }};
        check_refusal([&] { return clean_clip(gait.skeleton, gait.clip, options); }, {phrase});
    };
    refused({{}}, "it has 2 feet, and the labels have 1");
    refused({{}, {}, {}}, "the labels have 3");
    refused({{}, {.toe = {{5, 100'000}}}}, "within its");
    refused({{.heel = {{20, 30}, {5, 10}}}, {}}, "sorted");
}

TEST_CASE("a clip that does not fit its skeleton is refused") {
    const auto refused = [](auto damage, std::string_view phrase) {
        Gait gait = perform(walk());
        damage(gait);
        check_refusal([&] { return clean_clip(gait.skeleton, gait.clip); }, {phrase});
    };
    refused([](Gait& gait) { gait.clip.times.clear(); }, "a time for each frame");
    refused([](Gait& gait) { gait.clip.times.assign(gait.frames(), 0); }, "no usable frame rate");
    refused([](Gait& gait) { gait.clip.tracks.emplace_back(); }, "one track for each joint");
    refused([](Gait& gait) { gait.clip.tracks[0].rotation.values.pop_back(); }, "joint 0 ('Hips')");
    refused([](Gait& gait) { gait.clip.tracks[0].translation.values[7].x() = NAN; }, "finite translation");
    refused([](Gait& gait) { gait.clip.tracks[2].rotation.values[7].coeffs() *= 2; }, "unit length");
    refused([](Gait& gait) { gait.skeleton.joints[1].parent = 3; }, "a parent that comes before it");
}

}  // namespace
}  // namespace footplant::test
