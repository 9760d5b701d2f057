// What exporters, generators and cameras do to a clip.

#include "support/catch.h"
#include "support/outcome.h"

#include <random>

#include "footplant/core/motion/body.h"

namespace footplant::test {
namespace {

Gait with_held_ends(Gait gait, int before, int after) {
    const auto pad = [&](auto& values) {
        if (count(values) == gait.frames()) {
            values.insert(values.begin(), before, std::remove_cvref_t<decltype(values[0])>(values.front()));
            values.insert(values.end(), after, std::remove_cvref_t<decltype(values[0])>(values.back()));
        }
    };
    for (Track& track : gait.clip.tracks) {
        pad(track.translation.values);
        pad(track.rotation.values);
        pad(track.scale.values);
    }
    gait.clip.times = tabulate<double>(gait.frames() + before + after, [&](int i) { return i / gait.fps; });
    for (FootLabels& foot : gait.truth) {
        for (FrameRange& plant : foot.toe) {
            plant = {plant.start + before, plant.end + before};
        }
    }
    return gait;
}

double noise(std::mt19937& engine) {
    return std::sqrt(12.0) * (static_cast<double>(engine()) / std::mt19937::max() - 0.5);
}

double breadth(const Gait& gait, std::string_view joint) {
    return extent_of(gait.path(joint), {0, gait.frames()});
}

TEST_CASE("poses that are held at the ends cost no plant") {
    const Gait padded = with_held_ends(with_root_scale(perform(GENERATE(walk(), run())), 0.85), GENERATE(0, 90), 90);
    const Outcome outcome = clean_gait(padded);
    CHECK(outcome.take.motion == Motion::travelling);
    CHECK(slide(outcome.gait) < slide(padded) / 20);
}

TEST_CASE("an in-place walk that ends in a held pose is in place") {
    const Outcome outcome =
        clean_gait(with_held_ends(on_treadmill(perform(walk({.seconds = 2.2})), {0, 0, 1.15}), 0, 120));
    CHECK(outcome.take.motion == Motion::in_place);
    CHECK(outcome.take.ground_speed == Approx(115).epsilon(0.02));
}

TEST_CASE("noise and twitches break no stand, and are taken out of it") {
    Gait gait = perform(stand(5), GENERATE(30.0, 60.0));
    const bool twitches = GENERATE(false, true);
    CAPTURE(gait.fps, twitches);
    std::mt19937 engine(GENERATE(1U, 2U));
    for (int joint = 1; joint < gait.skeleton.size(); ++joint) {
        for (int frame = 0; frame < gait.frames() && gait.skeleton[joint].name.ends_with("Leg"); ++frame) {
            const double angle = twitches ? (frame % 47 == 30 ? radians(1.5) : 0) : radians(0.5) * noise(engine);
            gait.clip.tracks[joint].rotation.values[frame] *= Quat(Eigen::AngleAxisd(angle, Vec3::UnitX()));
        }
    }
    REQUIRE(breadth(gait, "LeftToeBase") > 0.025);
    const Outcome outcome = clean_gait(gait);
    CHECK(label_error(outcome) <= 1);
    CHECK(breadth(outcome.gait, "LeftToeBase") < 0.01);
}

TEST_CASE("a root that shakes leaves the feet still") {
    std::mt19937 engine(GENERATE(1U, 2U, 3U));
    const Gait shaken =
        with_root_offset(perform(walk()), [&](double /*time*/) { return Vec3(0, 0, 0.02 * noise(engine)); });
    REQUIRE(slide(shaken) > 0.5);
    CHECK(slide(clean_gait(shaken).gait) < 0.03);
}

TEST_CASE("a run at 30 fps is held for its whole stance, on both feet") {
    Choreography choreography = run(GENERATE(0.12, 0.2));
    // A stylised run: one foot never comes down as far as the other.
    choreography.adjust = [raised = GENERATE(0.0, 0.03)](int foot, double /*time*/, FootState& state) {
        state.toe.y() += foot * raised;
    };
    const Gait damaged = with_root_scale(perform(choreography), 0.85);
    const Outcome outcome = clean_gait(damaged);
    CHECK(label_error(outcome) <= 1);
    CHECK(slide(outcome.gait) < 0.01);
}

TEST_CASE("a rise of a few centimetres a second is one level") {
    const double rate = GENERATE(0.03, -0.03);
    const Outcome outcome =
        clean_gait(with_root_offset(perform(walk()), [=](double time) { return Vec3(0, rate * time, 0); }));
    CHECK(outcome.take.floor->levels.size() == 1);
    CHECK_FALSE(outcome.warns("levels"));
}

TEST_CASE("a tilted camera is a slope of its own angle, and --floor flat takes it out of the soles too") {
    const double angle = GENERATE(3.0, -7.0, 15.0);
    CAPTURE(angle);
    const Gait level = perform(walk({.seconds = 4}));
    Gait tilted = level;
    const Quat tilt(Eigen::AngleAxisd(radians(angle), Vec3::UnitX()));
    Track& hips = tilted.clip.tracks[0];
    for (int frame = 0; frame < level.frames(); ++frame) {
        hips.translation.values[frame] = tilt * hips.translation[frame];
        hips.rotation.values[frame] = tilt * hips.rotation[frame];
    }
    const Outcome kept = clean_gait(tilted);
    CHECK(kept.take.floor->slope == Approx(std::abs(angle)).margin(0.5));
    CHECK(kept.warns("slope"));
    CHECK_FALSE(kept.warns("levels"));
    const Gait flat = clean_gait(tilted, {.floor = FloorMode::flat}).gait;
    CHECK(planted_heights(flat).back() - planted_heights(flat).front() < 0.015);
    const int frame = level.truth[0].heel[1].start + 3;
    CHECK((flat.path("LeftFoot")[frame] - flat.path("LeftToeBase")[frame]).y() == Approx(0.06).margin(0.005));
}

TEST_CASE("a stand that floats and drifts comes to rest by moving the whole body") {
    const Gait truth = perform(stand(5, 0.04));
    const Vec3 start(0, GENERATE(-0.7, 0.0, 1.5), 0);
    const Outcome outcome = clean_gait(with_root_offset(truth, [&](double time) -> Vec3 {
        return start + Vec3(0.06 * time, 0.07 * std::sin(2.3 * time) - 0.05 * time, 0.04 * std::sin(3 * time));
    }));
    CHECK(label_error(outcome) == 0);
    CHECK(outcome.take.after->pose_change < 0.5);
    const Vec3 moved = outcome.gait.path("Hips").front() - truth.path("Hips").front();
    CHECK(greatest_move(outcome.gait, with_root_offset(truth, [&](double /*time*/) -> const Vec3& { return moved; })) <
          0.01);
}

TEST_CASE("a body that hops without end is not in the air, wherever its floor is") {
    // Flights of 0.4 s between stances of 0.2 s.
    const double floor = GENERATE(0.0, 0.8);
    Choreography choreography = stand(3.3, 0);
    choreography.reach.reset();
    choreography.leap = [](double time) {
        return -0.06 - 0.1 * std::sin(pi * std::min(std::fmod(time, 0.6) / 0.2, 1.0));
    };
    const Outcome outcome = clean_gait(with_root_offset(perform(choreography, 60), [&](double time) {
        const double aloft = std::max(std::fmod(time, 0.6) - 0.2, 0.0);
        return Vec3(0.03 * time, floor + 4.9 * aloft * (0.4 - aloft), 0);
    }));
    CHECK(outcome.take.motion == Motion::stationary);
    CHECK(outcome.take.feet[0].steps.size() == 6);
}

TEST_CASE("a short sliding walk under a tilted camera is levelled, and one on a ramp is not") {
    const bool is_ramp = GENERATE(false, true);
    const double gradient = std::tan(radians(GENERATE(8.0, -8.0)));
    CAPTURE(is_ramp, gradient);
    Choreography choreography =
        walk({.seconds = 2.5, .ground = [&](double way) { return is_ramp ? gradient * way : 0; }});
    choreography.adjust = [](int foot, double time, FootState& state) {
        state.toe.y() += 0.002 * std::sin(11 * time + foot);
    };
    Gait gait = with_root_scale(perform(choreography), 1.12);
    const Quat tilt(Eigen::AngleAxisd(is_ramp ? 0 : -std::atan(gradient), Vec3::UnitX()));
    Track& hips = gait.clip.tracks[0];
    for (int frame = 0; frame < gait.frames(); ++frame) {
        hips.translation.values[frame] = tilt * hips.translation[frame];
        hips.rotation.values[frame] = tilt * hips.rotation[frame];
    }
    const Outcome outcome = clean_gait(gait);
    const std::vector<double> heights = planted_heights(outcome.gait);
    CHECK(outcome.warns("levelled") == !is_ramp);
    CHECK((is_ramp ? heights.back() - heights.front() > 0.3 : heights.back() - heights.front() < 0.03));
    // The root goes with the feet, so the strides keep their length.
    const std::vector<Vec3> path = outcome.gait.path("Hips");
    CHECK((path.back() - path.front()).z() == Approx(1.15 * (gait.frames() - 1) / 30).epsilon(0.03));
}

TEST_CASE("squats whose hips are pinned stand on a floor that is given") {
    Choreography choreography = stand(6, 0);
    choreography.reach.reset();
    const auto depth = [deepest = GENERATE(0.15, 0.3)](double time) {
        return deepest * square(std::sin(pi * time / 3));
    };
    choreography.leap = [&](double time) { return -depth(time); };
    const Gait pinned = with_root_offset(perform(choreography), [&](double time) { return Vec3(0, depth(time), 0); });
    const Outcome outcome = clean_gait(pinned, {.floor = FloorMode::fixed, .floor_height = 0});
    CHECK(outcome.take.motion == Motion::stationary);
    CHECK(planted_heights(outcome.gait).back() < 0.01);
}

TEST_CASE("a short straight run in place whose ends do not match has no turning ground") {
    Choreography choreography = run();
    choreography.seconds = GENERATE(18, 19, 20) / 30.0;
    choreography.adjust = [](int /*foot*/, double time, FootState& state) {
        state.yaw = radians(12) * std::sin(9 * time);
    };
    const Outcome outcome = clean_gait(with_root_scale(perform(choreography), 0));
    CHECK(outcome.take.motion == Motion::in_place);
    CHECK(outcome.take.ground_turn == 0);
}

TEST_CASE("a toe that swings through the floor is brought up, and one that clears it is left") {
    Choreography choreography = walk();
    choreography.clearance = GENERATE(-0.06, 0.07);
    const Gait damaged = with_root_scale(perform(choreography), 0.85);
    const auto range = [](const Gait& gait) { return std::ranges::minmax(heights_of(gait.path("LeftToeBase"))); };
    const auto after = range(clean_gait(damaged).gait);
    CHECK(after.min > std::min(range(damaged).min + 0.02, toe_height - 0.003));
    CHECK(after.max < range(damaged).max + 0.01);
}

}  // namespace
}  // namespace footplant::test
