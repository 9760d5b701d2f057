#include "footplant/inertial_lock.h"

#include "footplant/core/motion/signal.h"
#include "support/catch.h"

namespace footplant {
namespace {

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
