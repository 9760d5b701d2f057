#include "footplant/core/verify/limits.h"

#include "footplant/core/motion/knee.h"
#include "footplant/core/verify/measures.h"

namespace footplant {
namespace {

/// The share of knee accelerations that count: one glitch of the input must not excuse a pop.
constexpr double nearly_all = 0.995;
/// A mean that is too high is is_near on where it gained most, over about this many samples.
constexpr double gain_smoothing = 2;
// A toe that rises by less than the first, or goes less far than the second, takes no step. Both are in metres.
constexpr double least_lift = 0.04;
constexpr double shortest_step = 0.15;

/// Adds the runs in which `values`, one for each `stride` frames, are over `limit` or are no number.
void add_runs(std::vector<Violation>& violations, Violation violation, const Signal& values, double limit,
              int stride = 1) {
    for (const FrameRange run : runs_where(count(values), [&](int i) { return !(values[i] <= limit); })) {
        violation.frames = {run.start * stride, run.end * stride};
        violations.push_back(violation);
    }
}

void limit_mean(std::vector<Violation>& violations, Limit kind, const WeightedSamples& before,
                const WeightedSamples& after, double limit, int stride) {
    if (after.mean() <= limit) {
        return;
    }
    const double usual = before.mean();
    const Signal gains = blurred(tabulate<double>(count(after.values),
                                                  [&](int i) {
                                                      return after.weights[i] * (after.values[i] - usual) -
                                                             before.weights[i] * (before.values[i] - usual);
                                                  }),
                                 gain_smoothing);
    const double most = *std::ranges::max_element(gains);
    add_runs(violations, {kind}, gains, most > 0 ? most / 8 : 2 * most - 1, stride);
}

/// Between the two samples that it falls between, without the first and last frames, which have no acceleration.
double usual_peak(const std::vector<Signal>& pops) {
    Signal all;
    for (const Signal& leg : pops) {
        all.insert(all.end(), leg.begin() + 1, leg.end() - 1);
    }
    const double last = std::max(count(all) - 1, 1);
    const double rank = std::floor(nearly_all * last);
    return std::lerp(quantile(all, rank / last), quantile(all, (rank + 1) / last), nearly_all * last - rank);
}

void limit_unlabelled(std::vector<Violation>& violations, const UnlabelledMeasures& before,
                      const UnlabelledMeasures& after, const Limits& limits) {
    using enum Limit;
    // On the input's frames, so that lifting the feet wins nothing; and on its own, as the next reader will see it.
    for (const Signal* down : {&before.support.weights, &after.support.weights}) {
        limit_mean(violations, support, before.support, {after.support.values, *down},
                   limits.support_ratio * before.support.mean() + limits.added_support, after.stride);
    }
    limit_mean(violations, skate, before.skate, after.skate,
               limits.skate_ratio * before.skate.mean() + limits.added_skate, after.stride);
    limit_mean(violations, jerk, before.jerk, after.jerk,
               limits.jerk_ratio * (before.jerk.mean() + limits.unseen_jerk) - limits.unseen_jerk, after.stride);
    if (after.pops.front().size() < 3) {
        return;
    }
    const double highest = limits.pop_ratio * (usual_peak(before.pops) + limits.unseen_pop) - limits.unseen_pop;
    for (int leg = 0; leg < count(after.pops) && !(usual_peak(after.pops) <= highest); ++leg) {
        const Signal added = tabulate<double>(count(after.pops[leg]), [&](int i) {
            return after.pops[leg][i] > before.pops[leg][i] ? after.pops[leg][i] : 0;
        });
        add_runs(violations, {pop, leg}, added, usual_peak(before.pops), after.stride);
    }
}

/// The sharpest pop, at the full rate.
void limit_peak_pop(std::vector<Violation>& violations, const Body& before, const Body& after, const Limits& limits) {
    double peak = 0;
    for (const LegPath& leg : before.legs) {
        peak = std::max(peak, std::ranges::max(pops_of(bends_of(leg), before.dt)));
    }
    for (int leg = 0; leg < count(after.legs); ++leg) {
        add_runs(violations, {Limit::pop, leg}, pops_of(bends_of(after.legs[leg]), after.dt),
                 limits.pop_ratio * peak + limits.unseen_pop);
    }
}

double stature(const Body& body, int frame) {
    double height = -std::numeric_limits<double>::infinity();
    for (const LegPath& leg : body.legs) {
        height = std::max(height, body.pelvis[frame].y() - std::min(leg.heel[frame].y(), leg.toe[frame].y()));
    }
    return height;
}

double seam_of(const Body& body, int leg) {
    double gap = 0;
    for (const auto joint : leg_joints) {
        const Path& path = body.legs[leg].*joint;
        gap = std::max(gap, (path.back() - path.front() - horizontal(body.pelvis.back() - body.pelvis.front())).norm());
    }
    return gap;
}

/// A step is a swing that lifts the toe and sets it down again further on.
void limit_steps(std::vector<Violation>& violations, const Body& before, const Body& after, int leg,
                 const Limits& limits, double size) {
    const auto lifts_of = [&](const Body& body) {
        Signal heights = heights_of(body.legs[leg].bottom());
        // A robot's whole body may float up and down, so its foot lifts from the others.
        const Signal ground =
            body.is_robot() ? lowest_toe(body) : without_peaks(heights, frames_in(stride_time / 2, body.dt));
        std::ranges::transform(heights, ground, heights.begin(), std::minus<>());
        return heights;
    };
    const Signal was = lifts_of(before);
    const Signal is = lifts_of(after);
    for (const FrameRange lift : runs_where(count(was), [&](int i) { return was[i] > size * least_lift / 4; })) {
        const FrameRange swing = widened(lift, 1, count(was));
        // `against` is the share of the pelvis's move that is left out.
        const auto length = [&](const Body& body, double against) {
            const auto at = [&](int i) { return horizontal(body.legs[leg].toe[i] - against * body.pelvis[i]); };
            return extent_of(tabulate<Vec3>(swing.size(), [&](int i) { return at(swing.start + i); }),
                             {0, swing.size()});
        };
        const auto is_short = [&](double against) {
            return length(after, against) < limits.kept_step * length(before, against);
        };
        const bool is_step =
            std::ranges::max(slice(was, lift)) > size * least_lift && length(before, 0) > size * shortest_step;
        if (is_step && ((is_short(0) && (is_short(1) || !limits.steps_go_with_root)) ||
                        std::ranges::max(slice(is, swing)) < size * least_lift / 4)) {
            violations.push_back({Limit::step, leg, swing});
        }
    }
}

}  // namespace

std::vector<Violation> find_violations(const Body& before, const Body& after, const GroundSupport& ground,
                                       const Limits& limits, double size, const Spread& spread) {
    using enum Limit;
    const auto& floors = ground.floors;
    std::vector<Violation> violations;
    double drift = std::numeric_limits<double>::infinity();
    // Many readers pass over a clip's first frame, and then sample other frames.
    for (const int first : {0, 1}) {
        const auto both = tabulate<UnlabelledMeasures>(
            2, spread, [&](int i) { return measure_unlabelled(i == 0 ? before : after, ground.on_feet, first, size); });
        limit_unlabelled(violations, both[0], both[1], limits);
        drift = std::min(drift, both[0].drift);
    }
    limit_peak_pop(violations, before, after, limits);
    const auto limit_frames = [&](Violation violation, double limit, auto value_at) {
        add_runs(violations, violation, tabulate<double>(before.frames(), value_at), limit * size);
    };
    const auto body_move = [&](int i) -> Vec3 { return after.pelvis[i] - before.pelvis[i]; };
    limit_frames({root_move}, limits.root_move + std::max(drift, limits.rest_drift),
                 [&](int i) { return horizontal(body_move(i)).norm(); });
    limit_frames({crouch}, limits.crouch, [&](int i) {
        // A foot that is brought out of a known floor makes no crouch.
        return ground.lift.empty() ? stature(before, i) - stature(after, i) : ground.lift[i] - body_move(i).y();
    });
    for (int leg = 0; leg < count(floors); ++leg) {
        const auto depth = [&](const Body& body, int i) {
            return std::max(floors[leg][i] - body.legs[leg].skin[i].y(), 0.0);
        };
        limit_frames({skin, leg}, limits.added_depth, [&](int i) { return depth(after, i) - depth(before, i); });
    }
    for (int leg = 0; leg < count(before.legs); ++leg) {
        limit_steps(violations, before, after, leg, limits, size);
        const auto furthest = [&](int i, const Vec3& against) {
            double most = 0;
            for (const auto joint : leg_joints) {
                const double move = ((after.legs[leg].*joint)[i] - (before.legs[leg].*joint)[i] - against).norm();
                most = most > move ? most : move;
            }
            return most;
        };
        limit_frames({limb_move, leg}, limits.leg_move, [&](int i) { return furthest(i, body_move(i)); });
        limit_frames({cycle_move, leg}, limits.cycle_move, [&](int i) { return furthest(i, Vec3::Zero()); });
        if (seam_of(after, leg) > seam_of(before, leg) + limits.added_seam * size) {
            violations.push_back({seam, leg, {0, 1}});
            violations.push_back({seam, leg, {before.intervals(), before.frames()}});
        }
    }
    return violations;
}

std::vector<Violation> find_slipped_rests(const Body& before, const Body& after, const Rests& rests,
                                          const Limits& limits, double size) {
    std::vector<Violation> violations;
    const std::vector<BodyPart> parts = before.parts();
    for (int part = 0; part < count(parts); ++part) {
        const WeightedSamples was = rest_slide(before, parts[part], rests[part]);
        limit_mean(violations, Limit::rest, was, rest_slide(after, parts[part], rests[part]),
                   was.mean() + limits.added_rest_slide * size, 1);
    }
    // Limbs that hold on to the floor would hide a pop of the trunk from the measures of the feet.
    const int stride = sparse_stride(before.dt);
    const auto pops = [&](const Path& path) {
        return tabulate<double>(count(path) / stride - 2, [&](int i) {
            const int at = i * stride;
            return (path[at] - 2 * path[at + stride] + path[at + 2 * stride]).norm() / square(stride * before.dt);
        });
    };
    add_runs(violations, {Limit::trunk_pop}, pops(after.pelvis),
             limits.pop_ratio * quantile(pops(before.pelvis), 1) + limits.unseen_trunk_pop * size, stride);
    return violations;
}

std::vector<Violation> find_fast_joints(const BodyModel& model, const Clip& before, const Clip& after,
                                        FrameRange frames, double dt, const Limits& limits) {
    const std::vector<Leg>& legs = model.character().legs;
    double fastest = 0;
    for (const Leg& leg : legs) {
        for (const int joint : leg.hinges) {
            fastest = std::max(fastest, peak_derivative(hinge_angles(model.skeleton(), before, joint, frames), 1, dt));
        }
    }
    std::vector<Violation> violations;
    for (int leg = 0; leg < count(legs); ++leg) {
        for (const int joint : legs[leg].hinges) {
            const Signal angles = hinge_angles(model.skeleton(), after, joint, frames);
            add_runs(
                violations, {Limit::joint_speed, leg},
                tabulate<double>(frames.size() - 1, [&](int i) { return std::abs(angles[i + 1] - angles[i]) / dt; }),
                limits.joint_speed_ratio * fastest + limits.added_joint_speed);
        }
    }
    return violations;
}

std::vector<Violation> find_lost_reach(const Path& before, const Path& after, const Limits& limits, double size) {
    const FrameRange all{0, count(before)};
    const auto range = [&](const Path& path) {
        return extent_of(tabulate<Vec3>(all.end, [&](int i) { return horizontal(path[i]); }), all);
    };
    std::vector<Violation> violations;
    if (range(after) < limits.kept_reach * range(before) - limits.lost_reach * size) {
        const Signal moves = tabulate<double>(all.end, [&](int i) { return horizontal(after[i] - before[i]).norm(); });
        add_runs(violations, {Limit::reach}, moves, std::ranges::max(moves) / 2);
    }
    return violations;
}

}  // namespace footplant
