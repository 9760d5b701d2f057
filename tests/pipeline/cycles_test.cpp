// In-place motion, loops, ends, ranges and footsteps.

#include "support/catch.h"
#include "support/outcome.h"

#include <algorithm>
#include <cmath>

#include "footplant/core/motion/signal.h"

namespace footplant::test {
namespace {

constexpr double walk_speed = 1.15;

Vec3 ground_velocity(const TakeResult& take) {
    return to_vector(take.ground_direction) * take.ground_speed / 100;
}

/// One cycle of 30 frames in place, whose feet do not keep a steady speed, starting `phase` frames into it.
Gait uneven_cycle(int frames, int phase) {
    Choreography choreography = walk({.seconds = (frames - 1) / 30.0, .period = 1, .phase = 0.205 + phase / 30.0});
    choreography.reach.reset();
    choreography.leap = [](double /*time*/) { return 0.0; };
    choreography.pelvis = [path = choreography.pelvis](double time) -> Vec3 { return path(time) - Vec3(0, 0.05, 0); };
    choreography.adjust = [=](int foot, double time, FootState& state) {
        state.toe.z() += 0.015 * std::sin(4 * pi * (time + phase / 30.0) + foot);
    };
    return on_treadmill(perform(choreography), {0, 0, walk_speed});
}

TEST_CASE("the ground of an in-place walk is found in any direction") {
    const double heading = radians(GENERATE(0.0, 90.0, 180.0, -135.0));
    const double pace = GENERATE(0.3, 0.7);
    CAPTURE(heading, pace);
    const Vec3 velocity = pace * Vec3(std::sin(heading), 0, std::cos(heading));
    const Outcome outcome = clean_gait(on_treadmill(perform(walk({.speed = pace, .heading = heading})), velocity));
    CHECK(outcome.take.motion == Motion::in_place);
    CHECK((ground_velocity(outcome.take) + velocity).norm() < 0.01 * pace);
    CHECK(label_error(outcome) <= 1);
    CHECK(outcome.same_bytes);
}

TEST_CASE("a zeroed root is in place too, and gains no travel") {
    const bool runs = GENERATE(false, true);
    const Gait pinned = with_root_scale(perform(runs ? run() : walk()), 0);
    const Outcome outcome = clean_gait(pinned);
    CHECK(outcome.take.motion == Motion::in_place);
    CHECK(outcome.take.ground_speed == Approx(runs ? 340 : 100 * walk_speed).epsilon(0.03));
    CHECK(slide(outcome.gait, ground_velocity(outcome.take)) < 0.005);
    CHECK(greatest_move(outcome.gait, pinned, "Hips") < 0.04);
}

TEST_CASE("a zeroed root over a ground that slows and speeds up is hardly changed") {
    Choreography steady = walk({.seconds = 14});
    Choreography varying = steady;
    const auto warp = [](double time) { return time + 0.9 * std::sin(0.6 * time); };
    varying.seconds = 11;
    varying.pelvis = [&](double time) { return steady.pelvis(warp(time)); };
    varying.adjust = [&](int foot, double time, FootState& state) { state = steady.foot_at(foot, warp(time)); };
    const Gait pinned = with_root_scale(perform(varying), 0);
    const Outcome outcome = clean_gait(pinned);
    CHECK(outcome.take.motion == Motion::in_place);
    CHECK(outcome.take.after->slide < 0.005);
    CHECK(greatest_move(outcome.gait, pinned) < 0.05);
}

TEST_CASE("a ground that turns under the body is found") {
    const double rate = radians(GENERATE(45.0, -70.0));
    Choreography choreography = walk({.seconds = 4.4, .speed = 0});
    const auto turned = [](double angle, const Vec3& point) -> Vec3 {
        return Eigen::AngleAxisd(angle, Vec3::UnitY()) * point;
    };
    for (std::vector<Stance>& stances : choreography.stances) {
        for (Stance& stance : stances) {
            stance.foot.yaw = rate * (stance.start + stance.end) / 2;
            stance.foot.toe = turned(stance.foot.yaw, stance.foot.toe);
            stance.push_off = 0;
        }
    }
    choreography.adjust = [&](int /*foot*/, double time, FootState& state) {
        state.toe = turned(-rate * time, state.toe);
        state.yaw -= rate * time;
    };
    const Gait gait = perform(choreography);
    const Outcome outcome = clean_gait(gait);
    CHECK(outcome.take.motion == Motion::in_place);
    CHECK(outcome.take.ground_turn == Approx(-degrees(rate)).epsilon(0.02));
    CHECK(greatest_move(outcome.gait, gait) < 0.01);
    CHECK(slide(clean_gait(gait, {.root = RootMode::follow}).gait) < 0.005);
}

TEST_CASE("--ground-speed fits the strides, and --root follow bakes the travel") {
    const Gait cycle = uneven_cycle(31, 0);
    const Outcome fitted = clean_gait(cycle, {.ground_speed = 130});
    CHECK(fitted.take.ground_speed == Approx(130));
    CHECK(slide(fitted.gait, {0, 0, -1.3}) < 0.02);
    const Outcome baked = clean_gait(cycle, {.root = RootMode::follow});
    CHECK(slide(baked.gait) < 0.005);
    CHECK(baked.take.after->slide < 0.005);
    const std::vector<Vec3> hips = baked.gait.path("Hips");
    CHECK((hips.back() - hips.front()).z() == Approx(walk_speed).epsilon(0.05));
}

TEST_CASE("a loop gives the same cycle as 30 frames or 31, from any phase") {
    const Gait input = uneven_cycle(31, 0);
    const Outcome first = clean_gait(input);
    REQUIRE(slide(input, ground_velocity(first.take)) > 0.08);
    CHECK(slide(first.gait, ground_velocity(first.take)) < 0.005);
    const std::vector<Vec3> toe = first.gait.path("LeftToeBase");
    CHECK((toe.front() - toe.back()).norm() < 1e-5);

    const int frames = GENERATE(30, 31);
    const int phase = GENERATE(0, 7, 11, 24);
    CAPTURE(frames, phase);
    const Outcome other = clean_gait(uneven_cycle(frames, phase));
    CHECK(other.take.loop);
    CHECK(other.take.ground_speed == Approx(first.take.ground_speed).epsilon(1e-3));
    const auto planted = [](const Outcome& outcome, int frame) {
        const std::vector<Contact>& contacts = outcome.take.feet[0].toe;
        return std::any_of(contacts.begin(), contacts.end(),
                           [&](const Contact& one) { return one.start <= frame && frame < one.end; });
    };
    const std::vector<Vec3> other_toe = other.gait.path("LeftToeBase");
    for (int frame = 0; frame < frames; ++frame) {
        CHECK(planted(other, frame) == planted(first, (frame + phase) % 30));
        CHECK((other_toe[frame] - toe[(frame + phase) % 30]).norm() < 0.001);
    }
}

TEST_CASE("a contact over the seam is one contact, and no touch-down") {
    const Gait travelling = with_root_scale(perform(walk({.seconds = 1, .period = 1})), 1.2);
    const Outcome outcome = clean_gait(travelling);
    CHECK(outcome.take.loop);
    CHECK(outcome.take.motion == Motion::travelling);
    const std::vector<Contact>& toe = outcome.take.feet[0].toe;
    REQUIRE(toe.size() == 2);
    CHECK((toe[0].wraps && toe[1].wraps && !toe[0].cut_start && !toe[1].cut_end));
    const auto travel = [](const Gait& gait) -> Vec3 {
        return gait.path("LeftLeg").back() - gait.path("LeftLeg").front();
    };
    CHECK((travel(outcome.gait) - travel(travelling)).norm() < 1e-5);

    const Outcome open = clean_gait(travelling, {.loop = LoopMode::no});
    CHECK_FALSE(open.take.loop);
    CHECK((open.take.feet[0].toe[0].cut_start && !open.take.feet[0].toe[0].wraps));
}

TEST_CASE("an idle that ends as it began keeps its first and last poses") {
    const Gait damaged = with_root_offset(
        perform(stand(3, 0)), [](double time) { return Vec3(0.03 * square(std::sin(pi * time / 3)), 0, 0); });
    const auto end_move = [&](const Outcome& outcome) {
        const std::vector<Vec3> before = damaged.path("LeftToeBase");
        const std::vector<Vec3> after = outcome.gait.path("LeftToeBase");
        return std::max((after.front() - before.front()).norm(), (after.back() - before.back()).norm());
    };
    const Outcome pinned = clean_gait(damaged);
    CHECK(pinned.take.ends_pinned);
    CHECK(end_move(pinned) < 1e-6);
    CHECK(slide(pinned.gait) < 0.001);
    CHECK(end_move(clean_gait(damaged, {.ends = EndsMode::free})) > 0.005);
}

TEST_CASE("--ends pinned holds the ends of any take") {
    const Gait damaged = with_root_scale(perform(walk()), 1.15);
    const Gait after =
        clean_gait(damaged, {.solver = GENERATE(Solver::direct, Solver::inertial), .ends = EndsMode::pinned}).gait;
    for (const char* joint : {"Hips", "LeftLeg", "RightToeBase"}) {
        CHECK((after.path(joint).front() - damaged.path(joint).front()).norm() < 1e-6);
        CHECK((after.path(joint).back() - damaged.path(joint).back()).norm() < 1e-6);
    }
    CHECK(slide(after) < slide(damaged));
}

TEST_CASE("each range is a clip of its own, and the rest is left alone") {
    const Gait damaged = with_root_scale(perform(walk()), 1.2);
    const Outcome outcome = clean_gait(damaged, {.ends = EndsMode::free, .ranges = {{100, 134}, {10, 60}}});
    REQUIRE(outcome.take.ranges.size() == 2);
    CHECK_FALSE(outcome.take.ranges[0].loop);
    CHECK(outcome.take.ranges[1].loop);
    CHECK(outcome.take.after->slide < 0.005);
    const std::vector<Vec3> before = damaged.path("LeftToeBase");
    const std::vector<Vec3> after = outcome.gait.path("LeftToeBase");
    for (int frame = 0; frame < damaged.frames(); ++frame) {
        const bool inside = (frame >= 10 && frame < 60) || (frame >= 100 && frame < 134);
        CHECK(((after[frame] - before[frame]).norm() > 2e-6) == inside);
    }
    CHECK_THROWS_WITH(clean_gait(damaged, {.ranges = {{10, 60}, {59, 70}}}),
                      "gait.bvh: take 'gait': --range 10:60 and --range 59:70 overlap; the end is exclusive, so the "
                      "next range may start at it");
    CHECK_THROWS_AS(clean_gait(damaged, {.ranges = {{10, 600}}}), Error);
}

TEST_CASE("steps run from first touch to last, on a treadmill too") {
    const bool runs = GENERATE(false, true);
    const Gait gait =
        on_treadmill(perform(runs ? run(0.22) : walk({.stance = 0.62}), 100), {0, 0, runs ? 3.4 : walk_speed});
    const Outcome outcome = clean_gait(gait);
    for (const int foot : {0, 1}) {
        const std::vector<Interval>& steps = outcome.take.feet[foot].steps;
        REQUIRE(steps.size() == gait.truth[foot].toe.size());
        int shared = 0;
        int total = 0;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            shared += overlap(steps[i], gait.truth[foot].toe[i]).size();
            total += steps[i].size() + gait.truth[foot].toe[i].size();
        }
        CHECK(2.0 * shared / total >= 0.88);
    }
}

}  // namespace
}  // namespace footplant::test
