// Every term that is registered is held to finite differences. A new one needs no test of its own for that, but must
// add a residual somewhere in this problem.

#include "footplant/core/solve/terms/terms.h"

#include <random>

#include "support/catch.h"
#include "support/creature.h"

namespace footplant::test {
namespace {

/// Asks for everything, and leaves so little room that each limit is passed somewhere.
void ask_for_everything(Problem& problem) {
    constexpr int frames = Creature::frames;
    problem.frames = {0, frames - 8};
    problem.is_cycle = true;
    for (int frame = 0; frame < frames; ++frame) {
        problem.placements[frame].place = {std::cos(0.05 * frame), std::sin(0.05 * frame), {0.01 * frame, 0, 0}};
    }
    for (std::vector<SiteSchedule>& sites : problem.schedule.sites) {
        const Signal half(frames, 0.5);
        sites[1] = sites[2] = {half, half, half, Path(frames, Vec3::Zero()), half, half, half};
    }
    problem.schedule.normal = Vec3(0.1, 1, 0).normalized();
    problem.body.limbs.back().end = LimbEnd::palm;
    problem.root.is_rigid.assign(frames, 1);
    fill(problem.frozen, {5, 9}, true);
    problem.bounds = {0.01, 0.01, 0.001, 0.01, 0.01, 0.2, 1, 0, 0, 0, true};
    problem.extremes = {{3, Vec3::UnitX(), 0.01}, {3, -Vec3::UnitX(), 0.01}, {12, Vec3::UnitZ(), 0.01}};
    for (LimbChain& limb : problem.body.limbs) {
        for (const double side : {-1, 1}) {
            limb.sites.push_back({limb.links.back().joint, {side, -0.1, side}});
        }
        problem.schedule.skin_floors.emplace_back(frames);
    }
}

/// With slow limits on its joints.
void make_robot(Problem& problem) {
    problem.root_accelerations.assign(Creature::frames, Vec3(0.1, 0, 0));
    problem.bounds.shake = 0.2;
    for (LimbChain& limb : problem.body.limbs) {
        for (Link& link : limb.links) {
            for (Dof& dof : link.dofs) {
                dof.angles = tabulate<double>(Creature::frames, [](int frame) { return 0.01 * frame; });
                dof.top_speed = 0.5;
                dof.top_jerk = 10;
            }
        }
    }
}

/// The residuals of `term` at every knot, and their derivatives by all of `parameters`.
std::pair<Eigen::VectorXd, Eigen::MatrixXd> linearised(const Term& term, const Knots& knots,
                                                       const Parameters& parameters) {
    Window window(knots, parameters);
    Residuals residuals(window);
    for (int knot = 0; knot < knots.own && knot + term.span <= knots.size(); ++knot) {
        window.move_to(knot);
        term.add(window, residuals);
    }
    const Eigen::Index rows = 3 * std::ssize(residuals.all());
    Eigen::VectorXd values(rows);
    Eigen::MatrixXd jacobian = Eigen::MatrixXd::Zero(rows, parameters.size());
    Eigen::Index row = 0;
    for (const Residuals::Residual& residual : residuals.all()) {
        values.segment<3>(row) = residual.value;
        for (const auto& [knot, parameter, slope] : slice(residuals.slopes(), residual.slopes)) {
            // The band takes each unknown of a residual once, so a second slope replaces the first here.
            jacobian.block<3, 1>(row, knot * parameters.rows() + parameter) = slope;
        }
        row += 3;
    }
    return {values, jacobian};
}

TEST_CASE("the Jacobian of each term agrees with finite differences") {
    const Term term = GENERATE(from_range(all_terms()));
    const Vec3 scale = GENERATE(Vec3(1, 1, 1), Vec3(-1.5, 1.5, 1.5), Vec3(1.3, 1, 0.8));
    const bool is_robot = GENERATE(false, true);
    CAPTURE(term.name, scale.x(), is_robot);
    Creature creature(scale);
    ask_for_everything(creature.problem());
    if (is_robot) {
        make_robot(creature.problem());
    }
    Knots knots = knots_of(creature.problem(), 3);
    const SiteTarget target{Path(Creature::frames, Vec3::Ones()), Path(Creature::frames, Vec3(1, 0.5, 0))};
    const SiteTargets targets(3, {{}, target, target});
    knots.inputs = knots.input_poses();
    knots.targets = &targets;
    knots.jerk_weight = 0.01;

    std::mt19937 random(1);
    const auto any = [&] { return 1.4 * (static_cast<double>(random()) / std::mt19937::max() - 0.5); };
    const Parameters parameters = knots.reference.unaryExpr([&](double /*zero*/) { return any(); });
    const auto [values, jacobian] = linearised(term, knots, parameters);
    constexpr std::array<std::string_view, 4> for_robots = {"joint_speed", "joint_jerk", "smooth_hinges", "shake"};
    if (!is_robot && std::ranges::count(for_robots, term.name) != 0) {
        CHECK(values.size() == 0);
        return;
    }
    REQUIRE(jacobian.norm() > 0);

    // Along a few directions, each of which changes every parameter.
    constexpr double nudge = 1e-6;
    for (int trial = 0; trial < 4; ++trial) {
        const Parameters direction = parameters.unaryExpr([&](double /*value*/) { return any(); });
        const Eigen::VectorXd ahead = linearised(term, knots, parameters + nudge * direction).first;
        const Eigen::VectorXd behind = linearised(term, knots, parameters - nudge * direction).first;
        REQUIRE(ahead.size() == values.size());
        REQUIRE(behind.size() == values.size());
        const Eigen::VectorXd expected = (ahead - behind) / (2 * nudge);
        CHECK((jacobian * direction.reshaped() - expected).norm() < 1e-6 * expected.norm());
    }
}

TEST_CASE("a limit adds nothing to a pose that is not changed") {
    const Term term = GENERATE(filter([](const Term& one) { return one.limit.has_value(); }, from_range(all_terms())));
    CAPTURE(term.name);
    Creature creature;
    ask_for_everything(creature.problem());
    if (GENERATE(false, true)) {
        make_robot(creature.problem());
    }
    Knots knots = knots_of(creature.problem(), 1);
    knots.inputs = knots.input_poses();
    knots.jerk_weight = 0.01;
    CHECK(linearised(term, knots, knots.reference).first.size() == 0);
}

}  // namespace
}  // namespace footplant::test
