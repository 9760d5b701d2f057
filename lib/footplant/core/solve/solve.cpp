#include "footplant/core/solve/solve.h"

#include "footplant/core/solve/gauss_newton.h"
#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// The share of the input's accelerations that a fold may reach anywhere. One glitch must not excuse a pop.
constexpr double usual_pops = 0.98;
// While the mean jerk is too high, its weight per m/s³ starts at the first, and rises by a factor so many times at
// most.
constexpr double first_jerk_weight = 3e-4;
constexpr double jerk_weight_growth = 2.5;
constexpr int most_jerk_weights = 7;
// A stance that slips by less than so many metres, and so many m/s, counts as held.
constexpr double unseen_slip = 0.01;
constexpr double unseen_speed = 0.02;
/// The exact lock takes out so many metres of slip at most. More was left for the sake of a limit.
constexpr double lock_tolerance = 5e-4;
/// The firmness of the target of a site that only lies on the ground. It must not pull at the one that rests.
constexpr double lying_firmness = 0.04;
/// In metres or radians. No exact lock follows the solve of a robot, so that goes on to smaller steps.
constexpr double robot_step_tolerance = 0.006;

double usual_pop_of(const Knots& knots) {
    Signal pops;
    for (const LimbChain& limb : knots.problem.body.limbs) {
        for (int knot = 1; knot < knots.last && limb.mid_joint && limb.end == LimbEnd::sole; ++knot) {
            pops.push_back(std::abs(knots.input_pop(*limb.mid_joint, knot)));
        }
    }
    return quantile(std::move(pops), usual_pops);
}

/// Of the feet, or else of the hands.
bool jerks_too_much(Window window, bool of_feet) {
    const Bounds& bounds = window.problem().bounds;
    Signal excess(std::max(window.knots().last + 2 - longest_span, 1));
    for (int knot = 0; knot + longest_span - 1 <= window.knots().last; ++knot) {
        window.move_to(knot);
        const auto factors = window.jerk_factors();
        window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
            if (!schedule.rest.empty() && (window.problem().body.limbs[limb].end == LimbEnd::sole) == of_feet) {
                const auto [input, jerk] = window.jerks(limb, site, factors);
                excess[knot] +=
                    jerk.norm() + bounds.unseen_jerk - bounds.jerk_ratio * (input.norm() + bounds.unseen_jerk);
            }
        });
    }
    // Many readers pass over a clip's first frame.
    return sum_over(excess, {0, count(excess)}) > std::min(excess.front(), 0.0);
}

/// The stances that slip, each with a limit that is `binding` in it.
std::vector<Violation> slips_of(Window window, const std::vector<std::optional<Limit>>& binding) {
    const Knots& knots = window.knots();
    const Problem& problem = window.problem();
    std::vector<Signal> slips(problem.body.limbs.size(), Signal(std::min(knots.own, knots.size() - 1)));
    for (int knot = 0; knot < count(slips.front()); ++knot) {
        window.move_to(knot);
        window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
            if (mean_over(schedule.rest, window.intervals()) > 0) {
                slips[limb][knot] = std::max(slips[limb][knot], horizontal(window.slip(limb, site)).norm());
            }
        });
    }
    std::vector<Violation> violations;
    for (int limb = 0; limb < count(slips); ++limb) {
        for (const FrameRange stance :
             runs_where(count(slips[limb]), [&](int knot) { return slips[limb][knot] > 0; })) {
            // From one pinned pose to another, a site goes where they take it, and no limit is the cause.
            const auto pins = runs_where(
                stance.size() + 1, [&](int i) { return knots.is_near(problem.pinned.limbs[limb], stance.start + i); });
            if (!pins.empty()) {
                std::fill_n(slips[limb].begin() + stance.start + pins.front().start,
                            pins.back().end - 1 - pins.front().start, 0);
            }
            if (sum_over(slips[limb], stance) > std::min(unseen_slip, unseen_speed * stance.size() * window.dt())) {
                const int first = problem.frames.start;
                violations.push_back(
                    {std::ranges::max(slice(binding, {stance.start, stance.end + 1})).value_or(Limit::limb_move),
                     limb,
                     {knots.frames[stance.start] - first,
                      std::min(knots.frames[stance.end] - first + 1, problem.body.frames.size())}});
            }
        }
    }
    return violations;
}

/// Has a site keep to its anchor up to the next knot, with as much slip as it has there if that is over the play.
void add_lock(SiteTarget& target, const Window& window, int limb, int site, double firmness) {
    const Path& anchor = window.problem().schedule.sites[limb][site].anchor;
    target.position.resize(anchor.size(), Vec3::Zero());
    target.firmness.resize(anchor.size());
    const auto [from, to] = window.intervals();
    const bool is_locked = target.firmness[from] == 1;
    const Vec3 first = (is_locked ? target.position[from] : window.position(0, limb, site)) - anchor[from];
    const Vec3 solved = window.position(1, limb, site) - anchor[to];
    const Vec3 last = firmness == 1 && horizontal(solved - first).norm() < lock_tolerance ? first : solved;
    for (int frame = from; frame <= to; ++frame) {
        // A pose that is held was solved to stay so.
        if (firmness >= target.firmness[frame] && count_set(window.problem().frozen, {frame - 1, frame + 1}) == 0) {
            target.position[frame] = anchor[frame] + first + (last - first) * (frame - from) / (to - from);
            target.firmness[frame] = firmness;
        }
    }
}

SiteTargets locks_of(Window window) {
    SiteTargets targets;
    for (const LimbChain& limb : window.problem().body.limbs) {
        targets.emplace_back(limb.sites.size());
    }
    for (int knot = 0; knot + 1 < window.knots().size(); ++knot) {
        window.move_to(knot);
        window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
            // A knee is not locked: it cannot move along its bone, and its leg would thrash to get it there. An elbow
            // is held as a foot that lies, or a straight arm would throw it out to lock its hand.
            if (schedule.rest.empty() && window.problem().body.limbs[limb].end == LimbEnd::sole) {
                return;
            }
            const double lying = lying_firmness * std::sqrt(mean_over(schedule.drag, window.intervals()));
            if (const double firmness = mean_over(schedule.rest, window.intervals()) > 0 ? 1 : lying; firmness > 0) {
                add_lock(targets[limb][site], window, limb, site, firmness);
            }
        });
    }
    return targets;
}

/// The solution at about 30 knots a second, and what the exact lock is to make of it.
std::pair<Solution, SiteTargets> solve_sparsely(const Problem& problem, const Spread& spread) {
    Knots knots = knots_of(problem, sparse_stride(problem.dt));
    knots.inputs = knots.input_poses();
    knots.usual_pop = usual_pop_of(knots);
    Minimum minimum{knots.reference};
    for (int round = 0;; ++round) {
        minimum = minimise(knots, all_terms(), std::move(minimum.parameters), spread);
        Poses poses(problem, knots.frames, minimum.parameters);
        const Window solved(knots, minimum.parameters, &poses);
        const bool has_arms = problem.body.limbs.back().end != LimbEnd::sole;
        if (round == most_jerk_weights ||
            !(jerks_too_much(solved, true) || (has_arms && jerks_too_much(solved, false)))) {
            // Each is freed as early as it can be, since this is where a long take needs the most memory.
            knots.inputs = {};
            std::vector<Violation> slips = slips_of(solved, minimum.binding);
            SiteTargets locks = locks_of(solved);
            poses = {};
            Solution solution{interpolated(knots, std::move(minimum.parameters), knots_of(problem, 1)),
                              std::move(slips)};
            return {std::move(solution), std::move(locks)};
        }
        knots.jerk_weight = std::max(jerk_weight_growth * knots.jerk_weight, first_jerk_weight);
    }
}

}  // namespace

Solution solve(const Problem& problem, const Spread& spread) {
    auto [solution, locks] = solve_sparsely(problem, spread);
    return {solve_limbs(problem, locks, std::move(solution.parameters), spread), std::move(solution.slips)};
}

Solution solve_every_frame(const Problem& problem, const Spread& spread) {
    Knots knots = knots_of(problem, 1);
    knots.inputs = knots.input_poses();
    knots.usual_pop = usual_pop_of(knots);
    knots.step_tolerance = robot_step_tolerance;
    auto [parameters, binding] = minimise(knots, all_terms(), knots.reference, spread);
    Window window(knots, parameters);
    for (int knot = 0; knot < knots.size(); ++knot) {
        const int source = problem.placements[knots.frames[knot]].source;
        problem.body.each_dof([&](const Dof& hinge) {
            double& value = parameters(hinge.parameter, knot);
            value = knots.pinned(hinge.parameter, knot) ? value
                                                        : std::clamp(value, hinge.lower[source], hinge.upper[source]);
        });
    }
    std::vector<Violation> slips = slips_of(window, binding);
    return {std::move(parameters), std::move(slips)};
}

Parameters solve_limbs(const Problem& problem, const SiteTargets& targets, Parameters start, const Spread& spread) {
    std::vector<Term> terms = all_terms();
    std::erase_if(terms, [](const Term& term) { return !term.is_local; });
    const int columns = problem.body.size() > root_parameters ? static_cast<int>(start.cols()) : 0;
    spread_frames({0, columns}, spread, [&](FrameRange own) {
        Knots knots = knots_at(
            problem, tabulate<int>(own.size(), [&](int i) { return problem.frames.start + own.start + i; }), 1);
        knots.unknowns.start = root_parameters;
        knots.reference = start.middleCols(own.start, own.size());
        knots.targets = &targets;
        if (problem.bounds.cycle_move < no_limit) {
            knots.inputs = knots.input_poses();
        }
        start.middleCols(own.start, own.size()) = minimise(knots, terms, knots.reference).parameters;
    });
    return start;
}

}  // namespace footplant
