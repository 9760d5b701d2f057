// The default settings on generated motion that slides.

#include "support/catch.h"
#include "support/outcome.h"

#include <algorithm>
#include <cmath>

#include "footplant/pipeline.h"

namespace footplant::test {
namespace {

constexpr double still = 0.005;

double mean_rise(const Gait& after, const Gait& before, std::string_view joint) {
    const std::vector<Vec3> now = after.path(joint);
    const std::vector<Vec3> then = before.path(joint);
    double sum = 0;
    for (int frame = 0; frame < after.frames(); ++frame) {
        sum += now[frame].y() - then[frame].y();
    }
    return sum / after.frames();
}

TEST_CASE("root motion at the wrong speed is cleaned") {
    const double factor = GENERATE(0.65, 0.75, 1.25);
    const bool runs = GENERATE(false, true);
    CAPTURE(factor, runs);
    const Gait damaged = with_root_scale(perform(runs ? run() : walk()), factor);
    REQUIRE(slide(damaged) > 0.25);
    const Outcome outcome = clean_gait(damaged);
    CHECK(label_error(outcome) <= 1);
    CHECK(slide(outcome.gait) < still);
    CHECK(heel_slide(outcome.gait) < heel_slide(damaged) / 15);
    CHECK(knee_pop(outcome.gait) < 1.25 * knee_pop(damaged));
    CHECK(outcome.take.motion == Motion::travelling);
    CHECK(outcome.take.before.slide == Approx(slide(damaged)).epsilon(0.1));
    CHECK(outcome.take.after->slide < still);
    CHECK(outcome.take.after->penetration < outcome.take.before.penetration + 0.002);
    CHECK(outcome.take.after->pose_change > 1);
    CHECK(greatest_move(clean_gait(outcome.gait).gait, outcome.gait) < 0.005);
}

TEST_CASE("strides that must be a third longer do not jerk a third more") {
    const Gait damaged = with_root_scale(perform(GENERATE(walk(), run())), 1.35);
    const Outcome outcome = clean_gait(damaged);
    CHECK(label_error(outcome) <= 1);
    CHECK(slide(outcome.gait) < slide(damaged) / 2);
    CHECK(outcome.take.after->jerk < 1.23 * outcome.take.before.jerk);
    CHECK((outcome.take.outcome == TakeOutcome::partly || slide(outcome.gait) < slide(damaged) / 10));
}

TEST_CASE("strides that cannot be stretched within the limit on jerk give way") {
    const Gait damaged = with_root_scale(perform(GENERATE(walk(), run())), 1.45);
    const Outcome outcome = clean_gait(damaged);
    CHECK(label_error(outcome) <= 1);
    CHECK(outcome.take.outcome == TakeOutcome::partly);
    CHECK(outcome.warns("gave_way"));
    CHECK(slide(outcome.gait) < slide(damaged) / 2);
    CHECK(outcome.take.after->jerk < 1.23 * outcome.take.before.jerk);
}

TEST_CASE("each stage is announced as it begins") {
    std::vector<Stage> stages;
    const Options options{.on_stage = [&](Stage stage) { stages.push_back(stage); }};
    const auto document = parse_document(bvh_text(with_root_scale(perform(walk()), 1.25)), "walk.bvh");
    REQUIRE(clean(*document, options).takes.at(0).changed);
    stages.erase(std::unique(stages.begin(), stages.end()), stages.end());
    CHECK(stages ==
          std::vector{Stage::rig, Stage::read, Stage::detect, Stage::solve, Stage::pose, Stage::write, Stage::measure});
}

TEST_CASE("a clip with nothing to gain keeps its bytes") {
    const Outcome outcome = clean_gait(perform(GENERATE(walk(), run(), stand(3))));
    CHECK(outcome.same_bytes);
    CHECK_FALSE(outcome.take.changed);
    CHECK(label_error(outcome) == 0);
}

TEST_CASE("legs 20% shorter under the same root path neither crouch nor tiptoe") {
    const Gait damaged = with_leg_scale(perform(walk()), 0.8);
    REQUIRE(slide(damaged) > 0.2);
    const Outcome outcome = clean_gait(damaged);
    const Gait& after = outcome.gait;
    CHECK(label_error(outcome) <= 1);
    CHECK(outcome.take.after->slide < still);
    CHECK(slide(after) < slide(damaged) / 8);
    CHECK(std::abs(mean_rise(after, damaged, "Hips")) < 0.01);
    const std::vector<Vec3> heel = after.path("LeftFoot");
    const std::vector<Vec3> toe = after.path("LeftToeBase");
    for (const FrameRange flat : after.truth[0].heel) {
        for (int frame = flat.start; frame < flat.end; ++frame) {
            CHECK(heel[frame].y() - toe[frame].y() == Approx(0.06).margin(0.005));
        }
    }
}

TEST_CASE("a body that drifts while it stands goes with its feet") {
    const Gait truth = perform(stand(40));
    const Gait damaged = with_root_offset(truth, [](double time) { return Vec3(0.3 * time / 40, 0, 0.4 * time / 40); });
    const Outcome outcome = clean_gait(damaged);
    CHECK(outcome.take.motion == Motion::stationary);
    const std::vector<Vec3> toe = outcome.gait.path("LeftToeBase");
    CHECK((toe.back() - toe.front()).norm() < 0.002);
    Vec3 moved = toe.front() - truth.path("LeftToeBase").front();
    CHECK(greatest_move(outcome.gait, with_root_offset(truth, [&](double /*time*/) { return moved; })) < 0.01);
}

TEST_CASE("legs at full reach neither pop nor flip") {
    Choreography choreography = walk();
    choreography.reach = 0.99;
    Gait damaged = with_root_scale(perform(choreography, GENERATE(30.0, 120.0)), GENERATE(0.85, 1.15));
    double allowed = 1.2 * knee_pop(damaged);
    SECTION("in a walk") {}
    SECTION("in an idle on dead-straight legs") {
        choreography = stand(5, 0);
        choreography.reach = 1;
        damaged = with_root_offset(perform(choreography, damaged.fps), [](double time) {
            return Vec3(0.03 * std::sin(2 * time), 0.004 * std::sin(3 * time), 0.01 * time);
        });
        REQUIRE(knee_angles(damaged, 0).front() < 0.01);
        allowed = 400;
    }
    const Gait after = clean_gait(damaged).gait;
    CHECK(slide(after) < slide(damaged) / 4);
    CHECK(knee_pop(after) < allowed);
    for (const int foot : {0, 1}) {
        const std::vector<double> angles = knee_angles(after, foot);
        CHECK(*std::min_element(angles.begin(), angles.end()) > -0.5);
    }
}

TEST_CASE("contacts of two frames are not lost") {
    Choreography choreography = run(0.066);
    for (std::vector<Stance>& stances : choreography.stances) {
        for (Stance& stance : stances) {
            stance.start = std::ceil(stance.start * 30) / 30 - 0.005;
            stance.end = stance.start + 0.043;
            stance.push_off /= 4;
        }
    }
    const Gait gait = with_root_scale(perform(choreography), GENERATE(1.0, 0.8, 1.2));
    REQUIRE(gait.truth[0].toe[1].size() == 2);
    const Outcome outcome = clean_gait(gait);
    CHECK(label_error(outcome) <= 1);
    CHECK(slide(outcome.gait) < 2 * still);
}

TEST_CASE("the frame rate does not change the result") {
    const auto cleaned = [](double fps) { return clean_gait(with_root_scale(perform(walk(), fps), 0.75)); };
    const Outcome fine = cleaned(120);
    const int every = GENERATE(4, 6);
    const Outcome coarse = cleaned(120.0 / every);
    CHECK(label_error(coarse) <= 1);
    CHECK(label_error(fine) <= 2);
    for (const char* joint : {"Hips", "LeftLeg", "RightToeBase"}) {
        const std::vector<Vec3> dense = fine.gait.path(joint);
        const std::vector<Vec3> sparse = coarse.gait.path(joint);
        double furthest = 0;
        for (std::size_t frame = 0; frame < sparse.size(); ++frame) {
            furthest = std::max(furthest, (sparse[frame] - dense[frame * every]).norm());
        }
        // A lock that is one frame longer at each end makes this much of a difference in the swing.
        CHECK(furthest < 2 * 0.29 * every / 120 + 0.012);
    }
}

TEST_CASE("units, axes and the joint that travels do not change the result") {
    using enum FileForm::Travel;
    const Gait damaged = with_root_scale(perform(walk()), 1.25);
    const Outcome usual = clean_gait(damaged);
    const FileForm form{GENERATE(1.0, 100.0, 1 / 0.0254), GENERATE(false, true),
                        GENERATE(on_hips, on_root_bone, on_parent)};
    CAPTURE(form.units_per_metre, form.z_up, form.travel);
    const Outcome other = clean_gait(damaged, {}, form);
    CHECK(greatest_move(other.gait, usual.gait) < 2e-4);
    CHECK(label_error(other) == label_error(usual));
    CHECK(other.take.leg_length == Approx(0.85 * form.units_per_metre).epsilon(1e-4));
    const Contact& contact = other.take.feet[0].toe[1];
    const Vec3 toe = form.rotation() * other.gait.path("LeftToeBase")[contact.start + 2] * form.units_per_metre;
    CHECK((Vec3(contact.position.data()) - toe).norm() < 0.002 * form.units_per_metre);
}

TEST_CASE("a flat foot does not swivel") {
    Choreography choreography = walk();
    choreography.adjust = [](int foot, double time, FootState& state) {
        state.yaw = radians(6) * std::sin(7 * time + foot);
    };
    const Gait damaged = perform(choreography);
    REQUIRE(heel_slide(damaged) > 0.05);
    const Gait after = clean_gait(damaged).gait;
    CHECK(heel_slide(after) < still);
    CHECK(slide(after) < still);
}

TEST_CASE("a heel that lands first does not skid") {
    constexpr double rocker = 0.14;
    Choreography choreography = walk({.stance = 0.5});
    const auto stances = choreography.stances;
    for (std::vector<Stance>& list : choreography.stances) {
        for (Stance& stance : list) {
            stance.start -= rocker;
        }
    }
    choreography.adjust = [&](int foot, double time, FootState& state) {
        for (const Stance& stance : stances[foot]) {
            if (const double early = (stance.start - time) / rocker; early > 0 && early < 2) {
                const Vec3 ankle = state.ankle();
                state.pitch -= radians(28) * std::sin(early * pi / 2);
                state.toe += ankle - state.ankle();
            }
        }
    };
    const Gait damaged = with_root_scale(perform(choreography, 60), 1.18);
    REQUIRE(heel_slide(damaged) > 0.2);
    const Outcome outcome = clean_gait(damaged);
    CHECK(heel_slide(outcome.gait) < heel_slide(damaged) / 10);
    CHECK(outcome.take.feet[0].heel[1].start < outcome.take.feet[0].toe[1].start - 3);
}

TEST_CASE("--root keep leaves the path, and --root follow the strides") {
    const Gait truth = perform(walk());
    const Gait damaged = with_root_scale(truth, 1.2);
    const Gait kept = clean_gait(damaged, {.root = RootMode::keep}).gait;
    CHECK(slide(kept) < still);
    const std::vector<Vec3> before = damaged.path("Hips");
    const std::vector<Vec3> after = kept.path("Hips");
    for (int frame = 0; frame < kept.frames(); ++frame) {
        CHECK(std::hypot(after[frame].x() - before[frame].x(), after[frame].z() - before[frame].z()) < 1e-6);
    }
    const Outcome followed =
        clean_gait(damaged, {.root = RootMode::follow},
                   {.travel = GENERATE(FileForm::Travel::on_hips, FileForm::Travel::on_root_bone)});
    CHECK(slide(followed.gait) < still);
    CHECK(greatest_move(followed.gait, truth) < 0.02);
    CHECK(followed.take.after->pose_change < 0.5);
}

TEST_CASE("--strength takes part of the correction") {
    const Gait damaged = with_root_scale(perform(walk()), 1.25);
    CHECK(clean_gait(damaged, {.strength = 0}).same_bytes);
    CHECK(slide(clean_gait(damaged, {.strength = 0.5}).gait) == Approx(slide(damaged) / 2).epsilon(0.05));
}

TEST_CASE("the article's solvers take out most of a mild slide") {
    const Gait damaged = with_root_scale(perform(walk({.seconds = 3})), 1.12);
    const TakeOptions relax{.solver = Solver::relax, .detector = Detector::threshold, .relax = {.sweeps = 2000}};
    const Outcome relaxed = clean_gait(damaged, relax);
    CHECK(label_error(relaxed) <= 1);
    CHECK(slide(relaxed.gait) < slide(damaged) / 3);
    const Gait locked = clean_gait(damaged, {.solver = Solver::inertial}).gait;
    CHECK(slide(locked) < slide(damaged) * 0.9);
    CHECK(greatest_move(locked, damaged, "Hips") < 1e-6);
}

}  // namespace
}  // namespace footplant::test
