// Floating, sinking, steps and slopes.

#include "support/catch.h"
#include "support/outcome.h"

#include <algorithm>
#include <cmath>

#include "footplant/core/motion/signal.h"

namespace footplant::test {
namespace {

Gait raised(const Gait& gait, const std::function<double(double)>& height) {
    return with_root_offset(gait, [&](double time) { return Vec3(0, height(time), 0); });
}

double spread(const std::vector<double>& sorted) {
    return sorted.back() - sorted.front();
}

/// The greatest difference in the height of a joint.
double height_error(const Gait& gait, const Gait& truth, std::string_view joint) {
    const std::vector<Vec3> found = gait.path(joint);
    const std::vector<Vec3> wanted = truth.path(joint);
    return quantile(tabulate<double>(gait.frames(), [&](int i) { return std::abs(found[i].y() - wanted[i].y()); }), 1);
}

TEST_CASE("a steady rise goes, and a jump within it keeps its height") {
    Choreography choreography = walk_with_leap(GENERATE(5.0, 10.0), 0.35).choreography;
    // Toes that leave the floor briskly: were they to brush it, the level walk would skate more than the rising one.
    choreography.adjust = [](int /*foot*/, double /*time*/, FootState& state) {
        state.toe.y() += std::sqrt(0.3 * std::clamp(state.toe.y() - toe_height, 0.0, 0.07));
    };
    const Gait truth = perform(choreography);
    const Outcome outcome = clean_gait(raised(truth, [](double time) { return 0.02 * time; }));
    CHECK(label_error(outcome) <= 1);
    CHECK(spread(planted_heights(outcome.gait)) < 0.005);
    CHECK(height_error(outcome.gait, truth, "Hips") < 0.01);
    CHECK(outcome.take.after->pose_change < 0.3);
    CHECK_FALSE(outcome.warns("slope"));
}

TEST_CASE("a slow rise goes far from zero, where no stage is") {
    const double start = GENERATE(0.25, -0.9);
    const Gait after = clean_gait(raised(perform(walk()), [=](double time) { return start + 0.007 * time; })).gait;
    CHECK(spread(planted_heights(after)) < 0.005);
}

TEST_CASE("a foot that is planted over the other comes down to its floor") {
    Choreography choreography = walk();
    choreography.adjust = [gap = GENERATE(0.015, 0.03)](int foot, double time, FootState& state) {
        state.toe.y() += gap * foot + 0.002 * std::sin(13 * time);
    };
    const Gait after = clean_gait(with_root_scale(perform(choreography), 1.15)).gait;
    const auto usual_height = [&](int foot, std::string_view toe) {
        Signal heights;
        for (const FrameRange plant : after.truth[foot].toe) {
            heights.push_back(after.path(toe)[(plant.start + plant.end) / 2].y());
        }
        return quantile(heights, 0.5);
    };
    CHECK(usual_height(0, "LeftToeBase") == Approx(usual_height(1, "RightToeBase")).margin(0.004));
}

TEST_CASE("a clip that opens above the floor is lowered onto it") {
    const Gait truth = perform(GENERATE(walk(), stand(6)));
    const double fall_time = GENERATE(0.3, 1.5);
    CAPTURE(fall_time);
    const Outcome outcome =
        clean_gait(raised(truth, [&](double time) { return 0.08 * (1 - smoothstep(0.5, 0.5 + fall_time, time)); }));
    CHECK(outcome.gait.path("Hips").front().y() == Approx(truth.path("Hips").front().y()).margin(0.01));
    CHECK(height_error(outcome.gait, truth, "Hips") < (fall_time > 1 ? 0.01 : 0.03));
    CHECK(outcome.take.floor->height == Approx(100 * toe_height).margin(0.5));
}

TEST_CASE("real tiptoe stays tiptoe") {
    Choreography choreography = stand(6);
    choreography.reach.reset();
    const double start = GENERATE(-2.0, 2.0);
    const auto share = [=](double time) { return smoothstep(start, start + 1, time) * (1 - smoothstep(4, 5, time)); };
    choreography.adjust = [&](int /*foot*/, double time, FootState& state) { state.pitch = radians(40) * share(time); };
    choreography.leap = [&](double time) { return 0.07 * share(time); };
    const Gait truth = perform(choreography);
    const Gait after = clean_gait(with_root_offset(truth, [](double time) { return Vec3(0.02 * time, 0, 0); })).gait;
    CHECK(slide(after) < 0.003);
    CHECK(height_error(after, truth, "LeftFoot") < 0.006);
    CHECK(height_error(after, truth, "Hips") < 0.006);
}

TEST_CASE("three steps are three levels, and a foot held in the air is on none") {
    constexpr double riser = 0.17;
    const Stride stride{.seconds = 7, .speed = 0.55, .ground = [](double distance) {
                            return riser * std::clamp(std::floor((distance - 0.8) / 0.3025), 0.0, 3.0);
                        }};
    Choreography choreography = walk(stride);
    choreography.clearance = 0.16;
    auto& [left, right] = choreography.stances;
    const auto late = [](const Stance& stance) { return stance.start > 3.9; };
    std::erase_if(left, late);
    std::erase_if(right, late);
    right.back().end = 10;
    right.back().push_off = 0;
    const double lifted = left.back().end;
    left.push_back({lifted + 0.6, 10, {right.back().foot.toe + Vec3(0.18, GENERATE(0.12, 0.25), 0.1)}});
    const double stop = right.back().start + 0.1;
    choreography.pelvis = [stop, path = choreography.pelvis](double time) {
        return path(time < stop ? time : stop + 0.25 * std::tanh((time - stop) / 0.25));
    };
    Gait truth = perform(choreography);
    truth.truth[0].toe.pop_back();

    const Outcome outcome = clean_gait(with_root_scale(truth, 1.15));
    CHECK(label_error(outcome) <= 2);
    CHECK(slide(outcome.gait) < 0.005);
    CHECK(height_error(outcome.gait, truth, "LeftToeBase") < 0.015);
    const std::vector<double>& levels = outcome.take.floor->levels;
    REQUIRE(levels.size() == 4);
    for (std::size_t step = 0; step < levels.size(); ++step) {
        CHECK(levels[step] == Approx(100 * (toe_height + riser * static_cast<double>(step))).margin(0.5));
    }
}

TEST_CASE("a slope is kept and reported, and --floor flat takes it out") {
    const double angle = GENERATE(3.0, -8.0);
    const double gradient = std::tan(radians(angle));
    const Gait truth = perform(walk({.ground = [=](double distance) { return gradient * distance; }}));
    const Gait damaged = with_root_scale(truth, 1.1);
    const Outcome kept = clean_gait(damaged);
    CHECK(kept.warns("slope"));
    CHECK(kept.take.floor->slope == Approx(std::abs(angle) / 1.1).epsilon(0.1));
    CHECK(height_error(kept.gait, truth, "Hips") < 0.015);
    const Outcome flat = clean_gait(damaged, {.floor = FloorMode::flat});
    CHECK(spread(planted_heights(flat.gait)) < spread(planted_heights(truth)) / 12);
    CHECK_FALSE(flat.warns("slope"));
}

TEST_CASE("a step down from a box is two levels, and no slope") {
    const Gait truth =
        perform(walk({.seconds = 1.9, .speed = 0.5, .ground = [](double way) { return way < 0.45 ? 0.2 : 0; }}));
    const Outcome outcome = clean_gait(with_root_scale(truth, 1.1));
    CHECK(outcome.take.floor->levels.size() == 2);
    CHECK(outcome.take.floor->slope == 0);
    CHECK(height_error(outcome.gait, truth, "Hips") < 0.015);
}

TEST_CASE("a ramp between two levels is kept") {
    const double gradient = GENERATE(0.04, 0.12);
    const Gait truth = perform(
        walk({.seconds = 9, .ground = [=](double distance) { return gradient * std::clamp(distance - 3, 0.0, 4.0); }}));
    const Gait after = clean_gait(with_root_scale(truth, 1.15)).gait;
    CHECK(slide(after) < 0.005);
    CHECK(height_error(after, truth, "Hips") < 0.03);
}

TEST_CASE("--floor none leaves heights alone, and a height puts the toes there") {
    const Gait damaged =
        raised(with_root_scale(perform(walk()), 1.1), [](double time) { return 0.03 * std::sin(time); });
    const Gait alone = clean_gait(damaged, {.floor = FloorMode::none}).gait;
    CHECK(height_error(alone, damaged, "LeftToeBase") < 0.003);
    const std::vector<double> heights =
        planted_heights(clean_gait(damaged, {.floor = FloorMode::fixed, .floor_height = 25}).gait);
    CHECK(heights.front() == Approx(0.25).margin(0.003));
    CHECK(heights.back() == Approx(0.25).margin(0.003));
}

TEST_CASE("a floor at a height moves the whole of an idle, ends and all") {
    const Gait idle = perform(stand(2, 0));
    const Gait after = clean_gait(idle, {.floor = FloorMode::fixed, .floor_height = 12}).gait;
    CHECK(greatest_move(after, raised(idle, [](double /*time*/) { return 0.1; })) < 1e-4);
}

TEST_CASE("nothing ends up deeper in the floor than it began") {
    const Gait damaged = raised(with_root_scale(perform(walk(), 60), GENERATE(0.75, 1.3)),
                                [](double time) { return 0.03 * std::cos(2 * (time - 3)); });
    const Outcome outcome = clean_gait(damaged);
    const double floor = outcome.take.floor->height / 100;
    for (const auto& [joint, rest] : {std::pair{"LeftToeBase", 0.0}, {"LeftEnd", 0.0}, {"LeftFoot", 0.06}}) {
        const std::vector<Vec3> before = damaged.path(joint);
        const std::vector<Vec3> after = outcome.gait.path(joint);
        double deeper = 0;
        for (int frame = 0; frame < damaged.frames(); ++frame) {
            deeper = std::max(deeper, std::min(before[frame].y(), floor + rest) - after[frame].y());
        }
        CAPTURE(joint);
        CHECK(deeper < 0.002);
    }
}

}  // namespace
}  // namespace footplant::test
