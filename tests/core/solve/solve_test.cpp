// The solver by itself, on a body with three limbs and no toes.

#include "footplant/core/solve/solve.h"

#include "support/catch.h"
#include "support/creature.h"

namespace footplant::test {
namespace {

constexpr int resting_site = 2;

double stray_of(const Creature& creature, const Parameters& parameters, int limb,
                FrameRange frames = {0, Creature::frames}) {
    Path path = creature.path(parameters, limb, resting_site);
    std::ranges::for_each(path, [](Vec3& point) { point.y() = 0; });
    return extent_of(path, frames);
}

TEST_CASE("sites rest on ball joints, on hinges and on a detached end, under any scale") {
    Creature creature(GENERATE(Vec3(1, 1, 1), Vec3(-1, 1, 1), Vec3(1.3, 1, 0.8)));
    const Solution solution = solve(creature.problem(), {});
    CHECK(solution.slips.empty());
    for (int limb = 0; limb < 3; ++limb) {
        CAPTURE(limb);
        REQUIRE(stray_of(creature, creature.no_change(), limb) > 0.04);
        CHECK(stray_of(creature, solution.parameters, limb) < 1e-5);
    }
}

TEST_CASE("a site rests at the height of its support plus its radius, unless that is in the floor") {
    Creature creature;
    const Path input = creature.path(creature.no_change(), 0, resting_site);
    SiteSchedule& site = creature.problem().schedule.sites[0][resting_site];
    site.height.assign(Creature::frames, input[0].y() - 0.04);
    site.confidence.assign(Creature::frames, 1);
    const auto height = [&] {
        return creature.path(solve(creature.problem(), {}).parameters, 0, resting_site)[10].y();
    };
    CHECK(height() == Approx(input[0].y() - 0.02).margin(2e-4));
    site.least_rise.assign(Creature::frames, 0);
    CHECK(height() == Approx(input[10].y()).margin(0.002));
}

TEST_CASE("what is pinned does not change at all") {
    Creature creature;
    PinnedFrames& pinned = creature.problem().pinned;
    pinned.keeps_path = true;
    pinned.pelvis[0] = pinned.limbs[1][0] = 1;
    const Parameters parameters = solve(creature.problem(), {}).parameters;
    const FrameRange limb = creature.problem().body.limbs[1].parameters;
    CHECK(parameters.row(0).isZero(0));
    CHECK(parameters(1, 0) == 0);
    CHECK(parameters.col(0).segment(limb.start, limb.size()).isZero(0));
    CHECK(stray_of(creature, parameters, 1) < 1e-5);
}

TEST_CASE("a plant that a limit holds back slips at its ends, and is reported") {
    Creature creature;
    Problem& problem = creature.problem();
    problem.pinned.keeps_path = true;
    for (std::vector<SiteSchedule>& sites : problem.schedule.sites) {
        sites[resting_site].rest = tabulate<double>(
            Creature::frames - 1, [](int i) { return std::min(i + 1, Creature::frames - 1 - i) * 0.03; });
    }
    const bool by_hinge = GENERATE(false, true);
    Dof& roll = problem.body.limbs[1].links[1].dofs[0];
    if (by_hinge) {
        roll.lower.assign(Creature::frames, -0.015);
        roll.upper.assign(Creature::frames, 0.015);
    } else {
        problem.bounds.limb_move = 0.012;
    }
    const Solution solution = solve(problem, {});
    CHECK(solution.slips.size() == (by_hinge ? 1 : 3));
    CHECK(std::ranges::count(solution.slips, 1, &Violation::limb) == 1);
    CHECK(solution.parameters.row(roll.parameter).cwiseAbs().maxCoeff() < 0.0165);
    CHECK(stray_of(creature, solution.parameters, 1) > 0.015);
    // An even slip would put a third of it in this third of the frames.
    CHECK(stray_of(creature, solution.parameters, 1, {8, 16}) < stray_of(creature, solution.parameters, 1) / 6);
}

}  // namespace
}  // namespace footplant::test
