#include "footplant/core/motion/euler.h"

#include <random>

#include "support/catch.h"

namespace footplant {
namespace {

constexpr std::array all_orders = {EulerOrder::xyz, EulerOrder::xzy, EulerOrder::yzx,
                                   EulerOrder::yxz, EulerOrder::zxy, EulerOrder::zyx};

Quat one_axis_at_a_time(const Vec3& angles, EulerOrder order) {
    Quat rotation = Quat::Identity();
    for (const int axis : axes_of(order)) {
        rotation = Eigen::AngleAxisd(radians(angles[axis]), Vec3::Unit(axis)) * rotation;
    }
    return rotation;
}

TEST_CASE("Polar angles are those of the C library") {
    std::mt19937 random(1);
    std::uniform_real_distribution any(-2.0, 2.0);
    std::vector<Eigen::Vector2d> points = {{0, 0}, {1, 0}, {-1, 0}, {0, 3}, {0, -3}, {1, 1}, {1e-30, -1e-30}};
    for (int i = 0; i < 1000; ++i) {
        points.emplace_back(any(random), any(random));
    }
    const std::vector<double> angles = polar_angles(points);
    REQUIRE(angles.size() == points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        REQUIRE(std::abs(angles[i] - std::atan2(points[i].y(), points[i].x())) < 1e-14);
    }
}

TEST_CASE("The first axis of an order turns a vector first") {
    CHECK((from_euler({90, 90, 0}, EulerOrder::xyz) * Vec3::UnitY()).isApprox(Vec3::UnitX()));
    CHECK((from_euler({90, 90, 0}, EulerOrder::yxz) * Vec3::UnitY()).isApprox(Vec3::UnitZ()));
    for (const EulerOrder order : all_orders) {
        CHECK(euler_order(axes_of(order)[0], axes_of(order)[2]) == order);
    }
}

TEST_CASE("Angles of any size come back from a quaternion, given a guide near them") {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> any(-1000, 1000);
    std::uniform_real_distribution<double> near(-40, 40);
    for (const EulerOrder order : all_orders) {
        for (int trial = 0; trial < 500; ++trial) {
            const Vec3 angles{any(random), any(random), any(random)};
            const Quat rotation = from_euler(angles, order);
            CAPTURE(order, trial);
            REQUIRE((rotation.coeffs() - one_axis_at_a_time(angles, order).coeffs()).norm() < 1e-13);
            const Vec3 guide = angles + Vec3{near(random), near(random), near(random)};
            REQUIRE((nearest_euler(rotation, order, guide) - angles).norm() < 1e-8);
            REQUIRE((nearest_euler(Quat(-rotation.coeffs()), order, guide) - angles).norm() < 1e-8);
            const Vec3 smallest = nearest_euler(rotation, order, Vec3::Zero());
            REQUIRE(smallest.cwiseAbs().maxCoeff() <= 180);
            REQUIRE(from_euler(smallest, order).angularDistance(rotation) < 1e-12);
        }
    }
}

TEST_CASE("In gimbal lock the outer angles stay with the guide, and share a change") {
    for (const EulerOrder order : all_orders) {
        for (const double tilt : {90.0, -90.0, 270.0, 90 - 1e-6}) {
            CAPTURE(order, tilt);
            const auto [first, middle, last] = axes_of(order);
            Vec3 guide;
            guide[first] = 400;
            guide[middle] = tilt;
            guide[last] = -130;
            CHECK((nearest_euler(from_euler(guide, order), order, guide) - guide).norm() < 1e-5);

            const Quat turned = from_euler(guide + 10 * Vec3::Unit(first), order);
            const Vec3 angles = nearest_euler(turned, order, guide);
            CHECK(from_euler(angles, order).angularDistance(turned) < 1e-6);
            CHECK(angles[first] == Approx(405));
            CHECK(std::abs(angles[last] - guide[last]) == Approx(5));
        }
    }
}

TEST_CASE("A curve that passes through gimbal lock stays continuous") {
    Vec3 previous{20, 60, -30};
    for (int tilt = 60; tilt <= 120; ++tilt) {
        const Vec3 angles(20, tilt, -30);
        previous = nearest_euler(from_euler(angles, EulerOrder::xyz), EulerOrder::xyz, previous);
        REQUIRE((previous - angles).norm() < 1e-6);
    }
}

}  // namespace
}  // namespace footplant
