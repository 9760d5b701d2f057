#include "footplant/core/motion/skin.h"

#include <random>

#include "footplant/core/motion/signal.h"
#include "support/catch.h"

namespace footplant {
namespace {

TEST_CASE("A packed skin finds the vertex that is lowest when each is posed by itself") {
    const int vertices = GENERATE(1, 4, 7, 50);
    std::mt19937 random(vertices);
    std::uniform_real_distribution any(-1.0, 1.0);
    const auto any_vector = [&] { return Vec3{any(random), any(random), any(random)}; };
    const Skin skin = tabulate<SkinVertex>(vertices, [&](int i) {
        return SkinVertex{{i % 3, 0.7, any_vector()}, {1 + i % 2, 0.3, any_vector()}};
    });
    PackedSkin packed(skin);
    for (int trial = 0; trial < 20; ++trial) {
        const auto pose = tabulate<WorldTransform>(3, [&](int /*joint*/) {
            return WorldTransform{}.child({any_vector(), shortest_arc(Vec3::UnitX(), any_vector()), any_vector()});
        });
        const Vec3 up = any_vector();
        const Signal heights = tabulate<double>(vertices, [&](int i) { return position_of(skin[i], pose).dot(up); });
        const auto lowest = std::ranges::min_element(heights);
        CHECK(packed.lowest_vertex(pose, up) == lowest - heights.begin());
        CHECK(std::abs(packed.least_height(pose, up) - *lowest) < 1e-12);
    }
}

}  // namespace
}  // namespace footplant
