// Motion that looks like sliding and is not, and plants that cannot be held.

#include "support/catch.h"
#include "support/outcome.h"

#include <algorithm>
#include <cmath>

#include "footplant/core/motion/signal.h"

namespace footplant::test {
namespace {

constexpr double unseen = 0.015;

Gait drifting(const Gait& gait, double speed) {
    return with_root_offset(gait, [=](double time) { return Vec3(speed * time, 0, 0); });
}

TEST_CASE("a foot keeps its pivot") {
    const bool on_heel = GENERATE(false, true);
    const double seconds = GENERATE(0.3, 1.2);
    CAPTURE(on_heel, seconds);
    Choreography choreography = stand(4);
    choreography.adjust = [=](int foot, double time, FootState& state) {
        const Vec3 ankle = state.ankle();
        state.yaw = foot == 0 ? radians(50) * smoothstep(1.5, 1.5 + seconds, time) : 0;
        state.toe += on_heel ? Vec3(ankle - state.ankle()) : Vec3::Zero();
    };
    const Gait truth = perform(choreography);
    const Gait after = clean_gait(drifting(truth, 0.005)).gait;
    const auto foot = [](const Gait& gait) -> Vec3 {
        return gait.path("LeftFoot").back() - gait.path("LeftToeBase").back();
    };
    CHECK((foot(after) - foot(truth)).norm() < 0.005);
    const std::vector<Vec3> pivot = after.path(on_heel ? "LeftFoot" : "LeftToeBase");
    CHECK(extent_of(pivot, {0, count(pivot)}) < 0.004);
}

TEST_CASE("a skid stays a skid") {
    Choreography choreography = stand(3.5, 0);
    const double speed = GENERATE(1.0, 3.0);
    const Gait gait = with_root_offset(perform(choreography, GENERATE(30.0, 120.0)), [=](double time) {
        const double sliding = std::min(time, 1.2);
        return Vec3(0, 0, speed * sliding * (1 - sliding / 2.4));
    });
    CHECK(greatest_move(clean_gait(gait).gait, gait) < unseen);
}

TEST_CASE("a moonwalk stays a moonwalk") {
    Choreography choreography = walk({.speed = GENERATE(0.2, 0.5), .period = 1.6, .stance = 0.5, .heading = pi});
    choreography.clearance = 0;
    choreography.adjust = [](int foot, double time, FootState& state) {
        state.pitch = radians(35) * smoothstep(0, 0.5, std::sin(2 * pi * (time / 1.6 + 0.2 - foot / 2.0)));
    };
    const Gait gait = perform(choreography);
    CHECK(greatest_move(clean_gait(gait).gait, gait) < unseen);
}

TEST_CASE("a foot that is slowly drawn over the floor or raised is left to it") {
    const Vec3 move = GENERATE(Vec3(0.3, 0, 0), Vec3(0, 0.25, 0.1));
    Choreography choreography = stand(6);
    choreography.adjust = [=](int foot, double time, FootState& state) {
        state.toe += foot == 0 ? Vec3(move * smoothstep(1.5, 3.5, time)) : Vec3::Zero();
    };
    const Gait gait = perform(choreography);
    const Outcome outcome = clean_gait(gait);
    CHECK(greatest_move(outcome.gait, gait) < unseen);
    CHECK(outcome.take.feet[0].toe.size() == (move.y() > 0 ? 1 : 2));
}

TEST_CASE("the top of a jump is no contact") {
    Choreography choreography = stand(3, 0);
    const double hang = GENERATE(0.0, 0.3);
    const Gait gait = with_root_offset(perform(choreography, GENERATE(30.0, 120.0)), [=](double time) {
        const double from_top = std::max(std::abs(time - 1.5) - hang / 2, 0.0);
        return Vec3(0.01 * time, std::max(0.4 - 4.9 * square(from_top), 0.0), 0);
    });
    const Outcome outcome = clean_gait(gait);
    CHECK(outcome.take.feet[0].toe.size() == 2);
    CHECK(outcome.gait.path("Hips")[gait.frames() / 2].y() ==
          Approx(gait.path("Hips")[gait.frames() / 2].y()).margin(0.003));
}

TEST_CASE("a body that sits on a chair or on the floor keeps its place as its feet are planted") {
    Choreography choreography = stand(5);
    choreography.reach.reset();
    Vec3 pelvis = GENERATE(Vec3(0, 0.53, -0.42), Vec3(0, 0.15, -0.78));
    CAPTURE(pelvis.y(), pelvis.z());
    choreography.pelvis = [=](double /*time*/) { return pelvis; };
    choreography.adjust = [](int foot, double time, FootState& state) {
        state.toe.z() += 0.04 * std::sin(2 * time + foot);
    };
    const Gait seated = perform(choreography);
    const Gait after = clean_gait(seated).gait;
    REQUIRE(slide(seated) > 0.04);
    CHECK(slide(after) < 0.005);
    CHECK(greatest_move(after, seated, "Hips") < 0.01);
}

TEST_CASE("a body that drifts as it sits or kneels has its feet planted, and its knees or seat slide no more") {
    Choreography choreography = stand(5);
    choreography.reach.reset();
    Vec3 pelvis = GENERATE(Vec3(0, 0.53, -0.42), Vec3(0, 0.15, -0.78), Vec3(0, 0.52, 0.42));
    CAPTURE(pelvis.y(), pelvis.z());
    choreography.pelvis = [=](double /*time*/) { return pelvis; };
    choreography.adjust = [](int foot, double time, FootState& state) {
        state.toe.z() += 0.04 * std::sin(2 * time + foot);
    };
    const Gait before = drifting(perform(choreography), 0.03);
    const Gait after = clean_gait(before).gait;
    const auto travel = [](const Path& path) {
        double length = 0;
        for (int i = 1; i < count(path); ++i) {
            length += horizontal(path[i] - path[i - 1]).norm();
        }
        return length;
    };
    const bool kneels = pelvis.z() > 0;
    for (const char* joint : kneels ? std::vector{"LeftLeg", "RightLeg"} : std::vector{"Hips"}) {
        CHECK(travel(after.path(joint)) < travel(before.path(joint)));
    }
    // The limit for floor work: a toe that slides along its shin cannot be held without moving the knee.
    REQUIRE(slide(before) > 0.04);
    CHECK(slide(after) < 0.012);
}

TEST_CASE("feet that dangle are not planted") {
    Choreography choreography = stand(4, 0);
    choreography.adjust = [](int foot, double time, FootState& state) {
        state.pitch = radians(30);
        state.toe += Vec3(0, 0.06 * std::sin(3.3 * time + foot), 0.08 * std::cos(3 * time + 2 * foot));
    };
    const Outcome outcome = clean_gait(perform(choreography));
    CHECK(outcome.same_bytes);
    CHECK(outcome.take.motion == Motion::airborne);
    CHECK(outcome.warns("no_contacts"));
}

TEST_CASE("a hand that rests on a rail is not pulled off it") {
    Choreography choreography = stand(5, 0.04);
    choreography.adjust = [](int /*foot*/, double time, FootState& state) { state.toe.x() += 0.02 * time - 0.05; };
    const Gait free = perform(choreography);
    REQUIRE(greatest_move(clean_gait(free).gait, free, "LeftHand") > 0.02);
    choreography.left_hand = [](double /*time*/) { return Vec3(0.3, 1.1, 0.25); };
    const Gait leaning = perform(choreography);
    const Gait after = clean_gait(leaning).gait;
    CHECK(greatest_move(after, leaning, "LeftHand") < 0.001);
    CHECK(slide(after) < 0.003);
}

TEST_CASE("a plant that cannot be held slides a little, with a warning") {
    Choreography choreography = walk();
    choreography.reach = 0.995;
    const Gait damaged = with_root_scale(perform(choreography), 2);
    const Outcome outcome = clean_gait(damaged, {.root = RootMode::keep});
    REQUIRE((outcome.warns("out_of_reach") || outcome.warns("pose_limit")));
    const Warning& warning = outcome.take.warnings.front();
    CHECK(warning.end > warning.start);
    CHECK_FALSE(warning.foot.empty());
    CHECK(slide(outcome.gait) < 0.8 * slide(damaged));
    CHECK(outcome.take.after->slide > 0.01);
    CHECK(knee_pop(outcome.gait) < 1.3 * knee_pop(damaged));
    CHECK(greatest_move(outcome.gait, damaged, "Hips") < 0.045);
}

TEST_CASE("a solver with no guards says when it has made a take worse") {
    const Gait gait = drifting(perform(walk()), 0.004);
    CHECK_FALSE(clean_gait(gait).warns("made_worse"));
    // A lock that is slow to fade carries the speed of the landing into the plant.
    const Outcome outcome = clean_gait(gait, {.solver = Solver::inertial, .inertial = {.blend_time = 0.35}});
    REQUIRE(outcome.take.after->slide > outcome.take.before.slide + 0.01);
    CHECK(outcome.warns("made_worse"));
}

TEST_CASE("a rest pose at frame 0 is left out, and left as it was") {
    Gait gait = with_root_scale(perform(walk()), 1.2);
    for (Track& track : gait.clip.tracks) {
        track.rotation.values.front() = Quat::Identity();
    }
    const Outcome outcome = clean_gait(gait);
    CHECK(outcome.warns("rest_pose_frame"));
    CHECK(outcome.take.feet[0].toe.front().start == 1);
    CHECK((outcome.gait.path("LeftToeBase").front() - gait.path("LeftToeBase").front()).norm() < 1e-6);
    CHECK(outcome.take.after->slide < 0.005);
}

TEST_CASE("a single pose passes through with a note") {
    const Outcome outcome = clean_gait(perform(stand(1.0 / 30)));
    CHECK(outcome.same_bytes);
    CHECK(outcome.warns("single_pose"));
}

TEST_CASE("a frame rate that makes the gait implausible gets a warning") {
    Gait gait = perform(walk(), 120);
    CHECK_FALSE(clean_gait(gait).warns("implausible_fps"));
    gait.fps = 25;
    CHECK(clean_gait(gait).warns("implausible_fps"));
    const Outcome told = clean_gait(gait, {.fps = 120});
    CHECK_FALSE(told.warns("implausible_fps"));
    CHECK(label_error(told) == 0);
}

}  // namespace
}  // namespace footplant::test
