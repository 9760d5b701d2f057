// Every term that is registered is held to finite differences. A new one needs no test of its own for that, but must
// add a residual somewhere in this problem.

#include "footplant/core/solve/terms/terms.h"

#include <random>

#include "footplant/core/solve/normal_equations.h"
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

/// Residuals, three rows for each, with their derivatives by all the parameters of all the knots.
struct Linearised {
    Eigen::VectorXd values;
    Eigen::MatrixXd jacobian;
    std::vector<Loss> losses;

    /// Returns its rows of the Jacobian.
    auto add(const Vec3& value, const Loss& loss, Eigen::Index columns) {
        values.conservativeResize(values.size() + 3);
        values.tail<3>() = value;
        if (jacobian.rows() < values.size()) {
            jacobian.conservativeResizeLike(Eigen::MatrixXd::Zero(2 * values.size(), columns));
        }
        losses.push_back(loss);
        return jacobian.middleRows<3>(values.size() - 3);
    }
};

void add_stencil(Linearised& all, const Window& window, const Residuals::Stencil& stencil) {
    const Parameters& reference = window.knots().reference;
    for (int parameter = stencil.parameters.start; parameter < stencil.parameters.end; ++parameter) {
        auto rows = all.add(Vec3::Zero(), {}, reference.size());
        for (int step = 0; step < stencil.span; ++step) {
            const Vec3 factor = window.knots().stiffness[parameter] * stencil.factors[step];
            rows.col((window.knot() + step) * reference.rows() + parameter) = factor;
            all.values.tail<3>() += window.change(step, parameter) * factor;
        }
    }
}

void add_residual(Linearised& all, const Window& window, const Residuals& residuals,
                  const Residuals::Residual& residual) {
    const Parameters& reference = window.knots().reference;
    auto rows = all.add(residual.value, residual.loss, reference.size());
    const auto column_of = [&](int step, int parameter) {
        return (window.knot() + step) * reference.rows() + parameter;
    };
    for (const auto& [step, parameter, slope] : residuals.slopes_of(residual)) {
        // The band takes each unknown of a residual once, so a second slope replaces the first here.
        rows.col(column_of(step, parameter)) = slope;
    }
    for (const Residuals::Motion& motion : residuals.motions_of(residual)) {
        const std::vector<JointAxis>& axes = window.pose(motion.step, residual.limb).axes;
        for (int part = 0; part < 3; ++part) {
            Signal derivatives(axes.size());
            motion.add_derivatives(axes.data(), motion.factor.row(part), derivatives.data());
            for (int i = 0; i < count(axes); ++i) {
                rows(part, column_of(motion.step, axes[i].parameter)) += derivatives[i];
            }
        }
        for (int axis = 0; axis < root_parameters && motion.has_shift; ++axis) {
            rows.col(column_of(motion.step, axis)) +=
                motion.factor * window.placement(motion.step).place.turned(Vec3::Unit(axis));
        }
    }
}

/// Calls `use(window, residuals)` with the residuals of `terms` at each knot.
template <typename Use>
void for_each_knot(const std::vector<Term>& terms, const Knots& knots, const Parameters& parameters, Use use) {
    Window window(knots, parameters);
    Residuals residuals(window);
    for (int knot = 0; knot < knots.own; ++knot) {
        window.move_to(knot);
        residuals.clear();
        for (const Term& term : terms) {
            if (knot + term.span <= knots.size()) {
                term.add(window, residuals);
            }
        }
        use(window, residuals);
    }
}

Linearised linearised(const std::vector<Term>& terms, const Knots& knots, const Parameters& parameters) {
    Linearised all;
    for_each_knot(terms, knots, parameters, [&](const Window& window, const Residuals& residuals) {
        std::ranges::for_each(residuals.stencils(), [&](const auto& one) { add_stencil(all, window, one); });
        std::ranges::for_each(residuals.all(), [&](const auto& one) { add_residual(all, window, residuals, one); });
    });
    all.jacobian.conservativeResize(all.values.size(), parameters.size());
    return all;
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
    const SiteTarget target{Path(Creature::frames, Vec3::Ones()), Signal(Creature::frames, 0.5), is_robot};
    const SiteTargets targets(3, {{}, target, target});
    knots.inputs = knots.input_poses();
    knots.targets = &targets;
    knots.jerk_weight = 0.01;

    std::mt19937 random(1);
    const auto any = [&] { return 1.4 * (static_cast<double>(random()) / std::mt19937::max() - 0.5); };
    const Parameters parameters = knots.reference.unaryExpr([&](double /*zero*/) { return any(); });
    const auto [values, jacobian, losses] = linearised({term}, knots, parameters);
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
        const Eigen::VectorXd ahead = linearised({term}, knots, parameters + nudge * direction).values;
        const Eigen::VectorXd behind = linearised({term}, knots, parameters - nudge * direction).values;
        REQUIRE(ahead.size() == values.size());
        REQUIRE(behind.size() == values.size());
        const Eigen::VectorXd expected = (ahead - behind) / (2 * nudge);
        CHECK((jacobian * direction.reshaped() - expected).norm() < 1e-6 * expected.norm());
    }
}

TEST_CASE("a step of the normal equations is that of dense least squares") {
    const bool is_cycle = GENERATE(false, true);
    const Vec3 scale = GENERATE(Vec3(1, 1, 1), Vec3(1.3, 1, 0.8));
    CAPTURE(is_cycle, scale.x());
    Creature creature(scale);
    ask_for_everything(creature.problem());
    creature.problem().is_cycle = creature.problem().bounds.keeps_seam = is_cycle;
    Knots knots = knots_of(creature.problem(), 3);
    knots.inputs = knots.input_poses();
    knots.jerk_weight = 0.01;
    knots.pinned(4, 2) = true;
    std::mt19937 random(1);
    std::uniform_real_distribution any(-0.3, 0.3);
    const Parameters parameters = knots.reference.unaryExpr([&](double /*zero*/) { return any(random); });

    // The gradient of the cost, and its Gauss-Newton Hessian.
    constexpr double damping = 2;
    const auto [values, jacobian, losses] = linearised(all_terms(), knots, parameters);
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(parameters.size());
    Eigen::MatrixXd hessian = damping * Eigen::MatrixXd::Identity(parameters.size(), parameters.size());
    for (Eigen::Index i = 0; i < std::ssize(losses); ++i) {
        const Vec3 value = values.segment<3>(3 * i);
        const double share = losses[i].slack > 0 ? 1 - losses[i].slack / value.norm()
                                                 : 1 / std::hypot(1, value.norm() / losses[i].huber);
        Mat3 curvature = share * Mat3::Identity();
        if (losses[i].slack > 0) {
            curvature += (1 - share) * value.normalized() * value.normalized().transpose();
        }
        const Eigen::MatrixXd rows = jacobian.middleRows<3>(3 * i);
        gradient += rows.transpose().lazyProduct(share * value);
        hessian += rows.transpose().lazyProduct(Eigen::MatrixXd(curvature.lazyProduct(rows)));
    }

    NormalEquations equations(knots, longest_span, is_cycle);
    REQUIRE(equations.reset({0, knots.size()}, damping, false) == FrameRange{0, knots.own});
    for_each_knot(all_terms(), knots, parameters, [&](const auto&... both) { equations.add(both...); });
    const Parameters step = equations.solve();
    CHECK(step(4, 2) == 0);
    Eigen::VectorXd left = hessian.lazyProduct(Eigen::VectorXd(step.reshaped())) + gradient;
    left[2 * parameters.rows() + 4] = 0;
    CHECK(left.norm() < 1e-10 * gradient.norm());
}

TEST_CASE("rounding does not decide whether a limit that is just met pulls") {
    Creature creature;
    Problem& problem = creature.problem();
    problem.bounds.keeps_seam = true;
    problem.schedule.lift = tabulate<double>(
        Creature::frames, [](int frame) { return 0.013 * std::min(frame, Creature::frames - 1 - frame); });
    problem.root.target = tabulate<Vec3>(Creature::frames, [](int frame) { return Vec3(0.0137 * frame, 0, 0.31); });
    for (std::vector<SiteSchedule>& sites : problem.schedule.sites) {
        sites.back().least_rise = problem.schedule.lift;
    }
    Knots knots = knots_of(problem, 1);
    knots.inputs = knots.input_poses();
    CHECK(linearised({floor_term}, knots, knots.reference).values.size() == 0);
    CHECK(linearised({seam_term}, knots, knots.reference).values.size() == 0);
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
    CHECK(linearised({term}, knots, knots.reference).values.size() == 0);
}

}  // namespace
}  // namespace footplant::test
