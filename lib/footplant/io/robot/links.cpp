#include "footplant/io/robot/links.h"

namespace footplant::robot {

double Primitive::volume() const {
    const double ball = 4 * pi / 3;
    const double tube = 2 * pi * square(size[0]) * size[1];
    const double sphere = ball * square(size[0]) * size[0];
    return std::array{sphere, sphere + tube, tube, ball * size.prod(), 8 * size.prod()}.at(
        static_cast<std::size_t>(kind));
}

std::vector<Ball> Primitive::balls(const Vec3& up) const {
    constexpr int rim_points = 16;
    constexpr double upright = 0.7;
    std::vector<Ball> balls;
    const auto add = [&](const Vec3& centre, double radius) { balls.push_back({place.to_world(centre), radius}); };
    const auto add_rim = [&](double x, double y, double z) {
        for (int i = 0; i < rim_points; ++i) {
            add({x * std::cos(2 * pi * i / rim_points), y * std::sin(2 * pi * i / rim_points), z}, 0);
        }
    };
    for (const double side : {-1, 1}) {
        if (kind == Kind::box) {
            for (const double x : {-size[0], size[0]}) {
                add({x, -size[1], side * size[2]}, 0);
                add({x, size[1], side * size[2]}, 0);
            }
        } else if (kind == Kind::ellipsoid) {
            for (const double latitude : {0.0, pi / 6, pi / 3, pi / 2}) {
                add_rim(size[0] * std::cos(latitude), size[1] * std::cos(latitude),
                        side * size[2] * std::sin(latitude));
            }
        } else if (kind == Kind::cylinder && std::abs(place.basis.col(2).dot(up)) > upright) {
            add_rim(size[0], size[0], side * size[1]);
        } else {
            add({0, 0, kind == Kind::sphere ? 0 : side * size[1]}, size[0]);
        }
    }
    return balls;
}

void add_mass(RigidBody& body, double mass, const Vec3& centre) {
    if (mass > 0) {
        body.mass += mass;
        body.mass_centre += mass / body.mass * (centre - body.mass_centre);
    }
}

}  // namespace footplant::robot
