#include <Eigen/Cholesky>
#include <random>

#include "footplant/core/motion/curve_fit.h"
#include "footplant/core/solve/band_system.h"
#include "footplant/inertial_lock.h"
#include "support/catch.h"

namespace footplant {
namespace {

TEST_CASE("a band system agrees with a dense solve") {
    constexpr int size = 45;
    const int width = GENERATE(2, 18, 30);
    std::mt19937 random(width);
    std::uniform_real_distribution<double> any(-1, 1);
    BandSystem band(size, width);
    // Twice, since a solve must leave the system empty.
    for (int round = 0; round < 2; ++round) {
        Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(size, size);
        Eigen::VectorXd sums(size);
        for (int row = 0; row < size; ++row) {
            for (int column = row; column <= std::min(row + width, size - 1); ++column) {
                dense(row, column) = column == row ? 2.0 * width + 1 : any(random);
                band.row(row)[column - row] += dense(row, column);
            }
            sums[row] = any(random);
            band.sum(row) += sums[row];
        }
        const Eigen::VectorXd expected = Eigen::LLT<Eigen::MatrixXd, Eigen::Upper>(dense).solve(sums);
        const Signal found = band.solve();
        for (int row = 0; row < size; ++row) {
            CHECK(found[row] == Approx(expected[row]).margin(1e-12));
        }
    }
}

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

TEST_CASE("an inertial lock holds a sliding toe, and lets go with no jump") {
    constexpr double dt = 1.0 / 120;
    constexpr double speed = 0.1;
    InertialLock lock;
    const Path output = tabulate<Vec3>(360, [&](int frame) {
        return to_vector(lock.update({speed * frame * dt, 0.03, 0}, frame >= 30 && frame < 200, 0.02, dt));
    });
    CHECK(output[20].x() == Approx(speed * 20 * dt));
    CHECK((output[100] - Vec3(speed * 30 * dt, 0.02, 0)).norm() < 1e-12);
    CHECK((output[199] - output[100]).norm() < 1e-12);
    CHECK((output[300] - Vec3(speed * 300 * dt, 0.03, 0)).norm() < 1e-12);
    const Signal accelerations = tabulate<double>(
        count(output) - 2, [&](int i) { return (output[i] - 2 * output[i + 1] + output[i + 2]).norm() / square(dt); });
    CHECK(quantile(accelerations, 1) < 5);  // A snap of the 14 cm that it had slid would be 2,000.
}

TEST_CASE("an inertial lock lets go of a toe that gets too far") {
    InertialLock lock({}, 2);
    CHECK(lock.update({0, 0, 0.5}, true, 0.4, 0.01) == Point{0, 0, 0.5});
    CHECK(lock.update({0.2, 0, 0.4}, true, 0.4, 1) == Point{0, 0, 0.4});
    CHECK(lock.is_locked());
    CHECK(lock.update({0.3, 0, 0.4}, true, 0.4, 1) == Point{0, 0, 0.4});
    CHECK_FALSE(lock.is_locked());
    lock.reset();
    CHECK(lock.update({7, 0, 1}, false, 0, 0) == Point{7, 0, 1});
}

}  // namespace
}  // namespace footplant
