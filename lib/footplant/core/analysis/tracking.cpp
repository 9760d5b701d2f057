#include "footplant/core/analysis/tracking.h"

#include "footplant/core/analysis/meant_moves.h"
#include "footplant/core/analysis/rests.h"
#include "footplant/core/analysis/viterbi.h"
#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double heel_speed = 0.13;   ///< m/s: `resting_speed` for a heel, which rolls sooner.
constexpr double per_noise = 3.2;     ///< Times a clip's noise, which widens the limits near the floor.
constexpr double per_speed = 0.125;   ///< The share to which the speed of a runner, or of the slip, is known.
constexpr double exact_share = 0.25;  ///< Of its time at rest, in which a keyed or cleaned point is exactly still.
// Costs, as FootCosts has them.
constexpr double no_support = 1.6;  ///< Of a body that is not falling and stands on nothing.
constexpr double rough_fall = 0.7;  ///< The share of that which the roughest clip pays even while it seems to fall.
constexpr double inexact = 3;       ///< Of a point that is not exactly still, among plants that are.

/// Per interval, for a toe or a heel.
struct PointSpeeds {
    Signal over_ground;
    Path slip;         ///< Horizontal, and less no drift: it is zero for a point that was keyed or cleaned.
    Signal exactness;  ///< From 0 to 1, how far it is exactly still whenever it rests, at about that time.
};

struct CostModel {
    const Body& body;
    const ContactFeatures& features;
    const Ground& ground;
    double noise = 0;  ///< What the usual speed of resting toes is beyond that of sound capture.

    /// `evenness` is the share of its horizontal speed that counts against it.
    [[nodiscard]] PointSpeeds speeds_of(const Path& point, const Path& velocity, const Signal& resting,
                                        double evenness) const {
        const int size = body.intervals();
        const auto own = [&](int i) -> Vec3 {
            const Vec3 whole = velocity[i] - ground.at(i, point[i]) - ground.slip[i];
            return whole - horizontal(whole) * (1 - evenness);
        };
        PointSpeeds speeds{net_speeds(tabulate<Vec3>(size, own), frames_in(glitch_time, body.dt)), Path(size)};
        CurveFit<double> fit(size);
        fit.add_smoothness(stride_time / 2 / body.dt, 0);
        for (int i = 0; i < size; ++i) {
            const Vec3 move = point[i + 1] - point[i] - ground.share * (body.pelvis[i + 1] - body.pelvis[i]);
            speeds.slip[i] = horizontal(move / body.dt - ground.at(i, (point[i] + point[i + 1]) / 2));
            // Over a moving ground nothing is exactly still by chance, however restless it looks.
            const bool is_exact = speeds.slip[i].norm() < exact_speed / 4;
            fit.add_value(i, is_exact ? 1 : 0, is_exact && ground.moves() && features.held[i] == 0 ? 1 : resting[i]);
        }
        speeds.exactness = std::move(fit).solve();
        std::ranges::for_each(speeds.exactness,
                              [](double& one) { one = smoothstep(exact_share / 2, exact_share, one); });
        return speeds;
    }

    /// It earns nothing at the speed `limit`, or if the heel is `lift` over its flat height.
    [[nodiscard]] Signal point_costs(int leg, const PointSpeeds& speeds, double limit, double lift) const {
        const FootFeatures& foot = features.feet[leg];
        // A twitch among exact plants comes back and stays: a swing that passes its plant again is none.
        const int radius = frames_in(glitch_time, body.dt);
        Signal net_slip = net_speeds(speeds.slip, radius);
        std::ranges::transform(net_slip, net_speeds(speeds.slip, 2 * radius), net_slip.begin(), std::ranges::max);
        return tabulate<double>(body.intervals(), [&](int i) {
            const double height = foot.height[i] / near_floor;
            const double pace = (features.pelvis[i] - ground.at(i, body.pelvis[i]) - ground.slip[i]).norm();
            const double widening =
                std::max(per_noise * noise, per_speed * (pace - running_speed)) * bell(square(height));
            const double allowed = square(limit + per_speed * ground.slip[i].norm()) + square(widening);
            const double ratio = square(speeds.over_ground[i]) / allowed;
            const double pitch = (body.legs[leg].foot(i).y() + body.legs[leg].foot(i + 1).y()) / 2 - foot.flat_heel;
            const bool slips =
                net_slip[i] > 10 * exact_speed + per_speed * std::abs(ground.share) * features.pelvis[i].norm();
            // A fast foot is less likely the faster it is, but a body must stand on something.
            return (ratio < 1 ? ratio - 1 : std::log(ratio)) + square(square(std::max(pitch / lift, 0.0))) +
                   4 * square(std::max(height - 1, 0.0)) + (slips ? inexact * speeds.exactness[i] : 0);
        });
    }

    /// `meant` are its meant moves.
    [[nodiscard]] FootCosts foot_costs(int leg, ToeAndHeel<PointSpeeds> speeds, const FootStillness& meant,
                                       const Support& support) const {
        for (int i = 0; i < body.intervals(); ++i) {
            // A heel may swivel about an exact toe, but makes no plant of its own beside one.
            const double of_toe = speeds.toe.slip[i].norm() < exact_speed ? 0 : speeds.toe.exactness[i];
            speeds.heel.exactness[i] = std::max(speeds.heel.exactness[i], of_toe);
        }
        const Flags& swings = features.feet[leg].swings;
        FootCosts costs{point_costs(leg, speeds.toe, resting_speed, -1.5 * near_floor),
                        point_costs(leg, speeds.heel, heel_speed, near_floor / 2)};
        for (int i = 0; i < body.intervals(); ++i) {
            // Noise can make the heel of a flat foot look the stiller, but it does not stand without its toe.
            const double flat =
                bell(square((body.legs[leg].foot(i).y() - features.feet[leg].flat_heel) / (2 * near_floor)));
            const double doubt =
                support.is_placed || meant.heel[i] != 0 ? 0 : std::min(2 * flat * noise / noisiest, 1.0);
            costs.toe[i] -= doubt * std::max(costs.toe[i] - costs.heel[i] + 0.2, 0.0);
            const int is_up = support.aloft[i] + (swings.empty() ? 0 : swings[i]);
            costs.toe[i] += meant.toe[i] + is_up != 0 ? INFINITY : 0;
            costs.heel[i] += meant.heel[i] + is_up != 0 ? INFINITY : 0;
        }
        if (std::ranges::max(support.posture.lies[leg]) != 0) {
            price_lying(costs, leg, support);
        }
        return costs;
    }

    /// While a foot `lies`, its points rest as other parts do, however it is turned.
    void price_lying(FootCosts& costs, int leg, const Support& support) const {
        const LegPath& path = body.legs[leg];
        const Flags& lies = support.posture.lies[leg];
        Flags toe = rests_on_floor(path.toe, support.posture.feet[leg].toe, ground, support.aloft, body.dt);
        Flags heel = rests_on_floor(path.heel, support.posture.feet[leg].heel, ground, support.aloft, body.dt);
        keep_exact_rests(heel, path.heel, ground, features.held, body.dt);
        const bool is_exact = keep_exact_rests(toe, path.toe, ground, features.held, body.dt);
        for (int i = 0; i < body.intervals(); ++i) {
            // A heel makes no plant of its own beside an exact toe.
            const bool strays = is_exact && toe[i] == 0 && ground_speed(path.heel, i, body.dt) >= exact_speed;
            if (lies[i] != 0) {
                costs.toe[i] = toe[i] != 0 ? -0.5 : INFINITY;
                costs.heel[i] = heel[i] != 0 && !strays ? -0.5 : INFINITY;
            }
        }
    }

    /// Of no foot being planted. In a rough clip neither the speed of a foot nor the fall of the hips says much.
    [[nodiscard]] double unsupported(int i) const {
        const double height = least_of_legs(body, [&](int leg) { return features.feet[leg].height[i]; });
        return no_support * (1 + 1.25 * noise / noisiest) *
               (1 - (1 - rough_fall * noise / noisiest) * features.falling[i]) *
               (1 - smoothstep(near_floor, 2 * near_floor, height));
    }
};

/// A gait may be keyed to no one speed, and its feet then bear the body at speeds far from the ground's.
double evenness_of(const Body& body, const ContactFeatures& features, const Ground& ground) {
    std::vector<Weighted> errors;
    double pace = 0;
    for (int i = 0; i < body.intervals(); ++i) {
        pace = std::max(pace, (features.pelvis[i] - ground.at(i, body.pelvis[i])).norm());
        for (int leg = 0; leg < count(body.legs); ++leg) {
            const FootFeatures& foot = features.feet[leg];
            errors.push_back(
                {horizontal(foot.toe[i] - ground.at(i, body.legs[leg].toe[i]) - ground.share * features.pelvis[i])
                     .norm(),
                 foot.resting[i]});
        }
    }
    return resting_speed / std::max(std::min(2 * per_noise * quantile(std::move(errors), 0.5), pace), resting_speed);
}

}  // namespace

Contacts track_contacts(const Body& body, const SupportEstimate& support, const Spread& spread) {
    const int size = body.intervals();
    const int legs = count(body.legs);
    CostModel model{body, support.features, support.ground};
    const double evenness = support.gait.exists() ? evenness_of(body, support.features, support.ground) : 1;
    auto speeds = tabulate<ToeAndHeel<PointSpeeds>>(legs, spread, [&](int leg) {
        const FootFeatures& foot = support.features.feet[leg];
        return ToeAndHeel<PointSpeeds>{model.speeds_of(body.legs[leg].toe, foot.toe, foot.resting, evenness),
                                       model.speeds_of(body.legs[leg].heel, foot.heel, foot.resting, evenness)};
    });
    std::vector<Weighted> resting;
    for (int leg = 0; leg < legs; ++leg) {
        for (int i = 0; i < size; i += sparse_stride(body.dt)) {
            resting.push_back({speeds[leg].toe.over_ground[i], support.features.feet[leg].resting[i]});
        }
    }
    model.noise = std::clamp(quantile(std::move(resting), 0.5) - usual_noise, 0.0, noisiest);
    const Stillness meant = find_meant_moves(body, support.features, support.ground);
    const auto costs = tabulate<FootCosts>(
        legs, spread, [&](int leg) { return model.foot_costs(leg, std::move(speeds[leg]), meant[leg], support); });
    const Signal unsupported = tabulate<double>(size, [&](int i) {
        return support.posture.is_down[i] + support.posture.sits[i] != 0 ? 0 : model.unsupported(i);
    });
    const Stillness stillness = cheapest_stillness(costs, unsupported, body.dt);
    return tabulate<FootContacts>(legs, [&](int leg) {
        return FootContacts{plants_of(stillness[leg].toe, costs[leg].toe),
                            plants_of(stillness[leg].heel, costs[leg].heel)};
    });
}

}  // namespace footplant
