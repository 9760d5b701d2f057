#include "footplant/core/verify/measures.h"

#include <cmath>

#include "support/catch.h"

namespace footplant {
namespace {

TEST_CASE("the measures give the size and the place of what is wrong") {
    constexpr int frames = 30;
    constexpr double dt = 0.04;
    const auto fixed = [](double height) { return Path(frames, Vec3(0, height, 0)); };
    LegPath leg{{fixed(0.9), fixed(0.5), fixed(0.1), fixed(0), fixed(0), Path(frames, Vec3::UnitX())}};
    for (int frame = 21; frame < frames; ++frame) {
        leg.toe[frame].x() = 0.004 * (frame - 20);
    }
    leg.tip[7].y() = -0.03;
    leg.heel[12].z() = -0.4 * std::tan(0.1);
    const Contacts contacts = {{{{{0, 6}}, {{20, 26}}}, {}}};
    const Floor floor{{{{}, Signal(frames), Signal(frames), Signal(frames)}}};
    const Character character{.legs = {{.name = "left"}}};

    MeasureAccumulator accumulator(character);
    accumulator.add({dt, fixed(1), {leg}}, contacts, floor, 100, 0);
    const Measures measures = accumulator.measures();
    CHECK(measures.slide == Approx(0.05));
    CHECK(measures.worst_slide->value == Approx(0.1));
    CHECK(measures.worst_slide->frames == FrameRange{120, 126});
    CHECK(measures.worst_slide->foot == "left");
    CHECK(measures.penetration == Approx(0.03));
    CHECK(measures.worst_penetration->frame == 107);
    CHECK(measures.pop == Approx(0.2 / square(dt)));
    CHECK(measures.worst_pop->frame == 112);
}

}  // namespace
}  // namespace footplant
