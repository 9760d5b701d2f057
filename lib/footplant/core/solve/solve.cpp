#include "footplant/core/solve/solve.h"

#include "footplant/core/solve/gauss_newton.h"
#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// The share of the input's accelerations that a fold may reach anywhere. One glitch must not excuse a pop.
constexpr double usual_pops = 0.98;
// While the mean jerk is too high, its price per m/s³ starts at the first, and rises by a factor so many times at most.
constexpr double first_jerk_price = 3e-4;
constexpr double jerk_price_rise = 2.5;
constexpr int most_jerk_prices = 7;
// A stance that slips by less than so many metres, and so many m/s, counts as held.
constexpr double unseen_slip = 0.01;
constexpr double unseen_speed = 0.02;
/// The exact lock takes out so many metres of slip at most. More was left for the sake of a limit.
constexpr double lock_play = 5e-4;
/// The firmness of the target of a site that only lies on the ground. It must not pull at the one that rests.
constexpr double lying_firmness = 0.04;
/// In metres or radians. No exact lock follows the solve of a robot, so that goes on to smaller steps.
constexpr double hinge_settled_step = 0.006;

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
        window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
            if (!schedule.rest.empty() && (window.problem().body.limbs[limb].end == LimbEnd::sole) == of_feet) {
                const auto [input, jerk] = window.jerks(limb, site);
                excess[knot] +=
                    jerk.norm() + bounds.unseen_jerk - bounds.jerk_ratio * (input.norm() + bounds.unseen_jerk);
            }
        });
    }
    // Many readers pass over a clip's first frame.
    return sum_over(excess, {0, count(excess)}) > std::min(excess.front(), 0.0);
}

/// The stances that slip, each with a limit that is `binding` in it.
std::vector<Harm> slips_of(Window window, const std::vector<std::optional<Limit>>& binding) {
    const Knots& knots = window.knots();
    const Problem& problem = window.problem();
    std::vector<Signal> slips(knots.limbs.end, Signal(std::min(knots.own, knots.size() - 1)));
    for (int knot = 0; knot < count(slips.front()); ++knot) {
        window.move_to(knot);
        window.each_site([&](int limb, int site, const SiteSchedule& schedule) {
            if (mean_over(schedule.rest, window.intervals()) > 0) {
                slips[limb][knot] = std::max(slips[limb][knot], horizontal(window.slip(limb, site)).norm());
            }
        });
    }
    std::vector<Harm> harms;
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
                harms.push_back(
                    {std::ranges::max(slice(binding, {stance.start, stance.end + 1})).value_or(Limit::limb_move),
                     limb,
                     {knots.frames[stance.start] - first,
                      std::min(knots.frames[stance.end] - first + 1, problem.body.frames.size())}});
            }
        }
    }
    return harms;
}

/// Has a site keep to its anchor up to the next knot, with as much slip as it has there if that is over the play.
void add_lock(SiteTarget& target, const Window& window, int limb, int site, double firmness) {
    const Path& anchor = window.problem().schedule.sites[limb][site].anchor;
    target.position.resize(anchor.size(), Vec3::Zero());
    target.firmness.resize(anchor.size(), Vec3::Zero());
    const auto [from, to] = window.intervals();
    const bool is_locked = target.firmness[from].x() == 1;
    const Vec3 first = (is_locked ? target.position[from] : window.position(0, limb, site)) - anchor[from];
    const Vec3 solved = window.position(1, limb, site) - anchor[to];
    const Vec3 last = firmness == 1 && horizontal(solved - first).norm() < lock_play ? first : solved;
    for (int frame = from; frame <= to; ++frame) {
        // A pose that is held was solved to stay so.
        if (firmness >= target.firmness[frame].x() && count_set(window.problem().frozen, {frame - 1, frame + 1}) == 0) {
            target.position[frame] = anchor[frame] + first + (last - first) * (frame - from) / (to - from);
            target.firmness[frame] = Vec3(firmness, 0, firmness);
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

}  // namespace

Solution solve(const Problem& problem, const Spread& spread) {
    Knots knots = knots_of(problem, sparse_stride(problem.dt));
    knots.inputs = poses_at(knots, 0 * knots.reference);
    knots.usual_pop = usual_pop_of(knots);
    Minimum minimum{knots.reference};
    Poses poses;
    for (int prices = 0;; ++prices) {
        minimum = minimise(knots, all_terms(), std::move(minimum.parameters), spread);
        poses = poses_at(knots, minimum.parameters);
        const Window solved(knots, minimum.parameters, &poses);
        if (prices == most_jerk_prices || !(jerks_too_much(solved, true) || jerks_too_much(solved, false))) {
            break;
        }
        knots.jerk_price = std::max(jerk_price_rise * knots.jerk_price, first_jerk_price);
    }
    const Window window(knots, minimum.parameters, &poses);
    const Parameters start = interpolated(knots, minimum.parameters, knots_of(problem, 1));
    return {solve_limbs(problem, locks_of(window), start, spread), slips_of(window, minimum.binding)};
}

Solution solve_every_frame(const Problem& problem, const Spread& spread) {
    Knots knots = knots_of(problem, 1);
    knots.inputs = poses_at(knots, 0 * knots.reference);
    knots.usual_pop = usual_pop_of(knots);
    knots.settled_step = hinge_settled_step;
    auto [parameters, binding] = minimise(knots, all_terms(), knots.reference, spread);
    Window window(knots, parameters);
    for (int knot = 0; knot < knots.size(); ++knot) {
        const int source = problem.placements[knots.frames[knot]].source;
        window.each_dof([&](const Dof& hinge) {
            double& value = parameters(hinge.parameter, knot);
            value = knots.pinned(hinge.parameter, knot) ? value
                                                        : std::clamp(value, hinge.lower[source], hinge.upper[source]);
        });
    }
    std::vector<Harm> slips = slips_of(window, binding);
    return {std::move(parameters), std::move(slips)};
}

Parameters solve_limbs(const Problem& problem, const SiteTargets& targets, const Parameters& start,
                       const Spread& spread) {
    std::vector<Term> terms = all_terms();
    std::erase_if(terms, [](const Term& term) { return !term.is_local; });
    Parameters result = start;
    spread_over(count(problem.body.limbs), spread, [&](int limb) {
        Knots knots = knots_of(problem, 1);
        knots.own = knots.size();
        knots.limbs = {limb, limb + 1};
        knots.unknowns = problem.body.limbs[limb].parameters;
        knots.reference = start;
        knots.targets = &targets;
        if (problem.bounds.cycle_move < no_limit) {
            knots.inputs = poses_at(knots, 0 * start);
        }
        const auto [first, end] = knots.unknowns;
        result.middleRows(first, end - first) = minimise(knots, terms, start).parameters.middleRows(first, end - first);
    });
    return result;
}

}  // namespace footplant
