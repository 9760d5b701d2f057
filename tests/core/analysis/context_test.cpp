#include "footplant/core/analysis/context.h"

#include "support/catch.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

TEST_CASE("a take shares an end with another that is no copy of it, wherever that stands") {
    const TestRig rig = make_rig(rig_plans().front());
    const Character& character = rig.truth.characters.front();
    const BodyModel model(rig.skeleton, character, rig.truth.up);
    const auto take = [&](const std::vector<int>& frames, const Vec3& metres = Vec3::Zero()) {
        const Vec3 shift = model.world().basis.inverse() * metres;
        return sampled(rig.clip, frames, {{0, Path(rig.clip.frames(), shift)}});
    };
    const auto shared_ends = [&](const std::vector<Clip>& takes) {
        std::string ends;
        for (const TakeContext& context : take_contexts(model, takes)) {
            ends += std::string(context.is_shared.first ? "<" : ".") + (context.is_shared.last ? "> " : ". ");
        }
        return ends;
    };
    const Clip first = take({0, 3, 6});
    CHECK(shared_ends({first, first, take({0, 3, 6}, {2, 0, 0})}) == ".. .. .. ");
    CHECK(shared_ends({first, first, take({6, 9, 12}, {2, 0, 0})}) == ".> .> <. ");
    for (const double sign : {1, -1}) {
        CHECK(shared_ends({first, take({6, 9, 12}, {0, sign * 0.004, 0})}) == ".> <. ");
        CHECK(shared_ends({first, take({6, 9, 12}, {0, sign * 0.006, 0})}) == ".. .. ");
    }
}

}  // namespace
}  // namespace footplant::test
