#include "footplant/core/motion/signal.h"

#include <random>

#include "support/catch.h"

namespace footplant {
namespace {

TEST_CASE("the running minimum and the weighted quantile agree with the slow ways") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const Signal signal = tabulate<double>(41, [&](int /*i*/) { return static_cast<double>(random() % 100); });
    const int radius = GENERATE(0, 3, 100);
    const Signal lowest = running_minimum(signal, radius);
    std::vector<Weighted> weighted;
    Signal repeated;
    for (int i = 0; i < count(signal); ++i) {
        CHECK(lowest[i] == quantile(slice(signal, widened({i, i + 1}, radius, count(signal))), 0));
        weighted.push_back({signal[i], static_cast<double>(1 + i % 3)});
        repeated.insert(repeated.end(), 1 + i % 3, signal[i]);
    }
    CHECK(quantile(weighted, 0.5) == quantile(repeated, 0.5));
}

TEST_CASE("runs are the stretches of set flags") {
    CHECK(runs_of({1, 1, 0, 0, 1, 0, 1}) == std::vector<FrameRange>{{0, 2}, {4, 5}, {6, 7}});
    CHECK(runs_of({0, 0}).empty());
}

TEST_CASE("the spline passes through its samples, and follows a parabola between them") {
    const Path path = tabulate<Vec3>(6, [](int i) { return Vec3(i, i * i, 0); });
    CHECK(spline_at(path, 5) == path[5]);
    CHECK((spline_at(path, 2.5) - Vec3(2.5, 6.25, 0)).norm() < 1e-12);
}

}  // namespace
}  // namespace footplant
