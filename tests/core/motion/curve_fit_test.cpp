#include "footplant/core/motion/curve_fit.h"

#include "support/catch.h"

namespace footplant {
namespace {

TEST_CASE("a curve fit crosses a gap in a line, and meets a stiff step") {
    CurveFit<double> line(11);
    line.add_smoothness(0, 1);
    line.add_value(2, 2, 1);
    line.add_value(8, 5, 1);
    const Signal values = std::move(line).solve();
    CHECK(values[0] == Approx(1).epsilon(1e-4));
    CHECK(values[5] == Approx(3.5).epsilon(1e-4));

    CurveFit<double> step(2);
    step.add_value(0, 0, 1);
    step.add_value(1, 0, 1);
    step.add_difference(0, 4, 1e9);
    const Signal ends = std::move(step).solve();
    CHECK(ends[0] == Approx(-2));
}

}  // namespace
}  // namespace footplant
