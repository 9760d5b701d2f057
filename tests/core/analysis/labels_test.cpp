#include <cmath>

#include "footplant/core/analysis/loop.h"
#include "footplant/core/analysis/threshold.h"
#include "footplant/core/ik/article.h"
#include "support/catch.h"

namespace footplant {
namespace {

/// One leg whose toe and heel take `steps` along x.
Body stepping(const Signal& steps, double fps, double height = 0) {
    Path path(1, Vec3::Zero());
    for (const double step : steps) {
        path.emplace_back(path.back().x() + step, step == 0 ? height : 0, 0);
    }
    Body body{1 / fps, path};
    body.legs.push_back({{path, path, path, path, path, path}});
    return body;
}

std::vector<FrameRange> ranges_of(const Plants& plants) {
    return {plants.begin(), plants.end()};
}

TEST_CASE("the threshold detector wants a toe slow and low, and outvotes a glitch") {
    Signal steps(60, 0.03);
    std::fill_n(steps.begin() + 20, 20, 0.0);
    steps[30] = 0.02;
    CHECK(ranges_of(threshold_contacts(stepping(steps, 60))[0].toe) == std::vector<FrameRange>{{21, 40}});
    CHECK(threshold_contacts(stepping(steps, 60), {.vote_window = 0})[0].toe.size() == 2);
    CHECK(threshold_contacts(stepping(steps, 60), {.plant_speed = 2})[0].toe.front().size() == 61);
    steps[30] = 0;
    CHECK(threshold_contacts(stepping(steps, 60, 0.15))[0].toe.empty());
}

TEST_CASE("the vote at 60 Hz keeps a contact of three frames at 30") {
    Signal steps(20, 0.03);
    steps[9] = steps[10] = 0;
    const Plants plants = threshold_contacts(stepping(steps, 30))[0].toe;
    REQUIRE(plants.size() == 1);
    CHECK((plants[0].start <= 10 && plants[0].end > 10));
}

TEST_CASE("the blur makes a weight of a label") {
    const Body body = stepping(Signal(60), 60);
    const Plants plants = {{{20, 40}}};
    CHECK(plant_weights(plants, body, {})[20] == 1);
    const Signal weights = plant_weights(plants, body, {.blur = 0.04});
    CHECK(weights[19] + weights[20] == Approx(1));
    CHECK(weights[19] > 0.3);
    CHECK(weights[30] == Approx(1));
    CHECK(weights[5] == 0);
}

TEST_CASE("plants at both ends of a loop are one when it is unrolled") {
    const int period = GENERATE(10, 9);
    const Loop loop{.frames = 10, .period = period, .margin = period};
    const Contacts contacts = {{{{{0, 2}}, {{4, 6}}, {{8, 10}}}, {}}};
    const Contacts repeated = unrolled(contacts, loop);
    CHECK(ranges_of(repeated[0].toe).at(2) == FrameRange{8, period + 2});
    CHECK(ranges_of(rolled_up(repeated, loop)[0].toe) == ranges_of(contacts[0].toe));
}

}  // namespace
}  // namespace footplant
