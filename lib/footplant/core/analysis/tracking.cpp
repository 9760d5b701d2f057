#include "footplant/core/analysis/tracking.h"

#include "footplant/core/analysis/meant_moves.h"
#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double heel_speed = 0.13;   ///< m/s: `resting_speed` for a heel, which rolls sooner.
constexpr double per_noise = 3.2;     ///< Times a clip's noise, which widens the limits near the floor.
constexpr double per_speed = 0.125;   ///< The share to which the speed of a runner, or of the slip, is known.
constexpr double exact_share = 0.25;  ///< Of its time at rest, in which a keyed or cleaned point is exactly still.
// Costs are per second, in units of what a perfectly still point earns.
constexpr double switch_cost = 0.008;  ///< For each point that lands or leaves.
constexpr double no_support = 1.6;     ///< Of a body that is not falling and stands on nothing.
constexpr double rough_fall = 0.7;     ///< The share of that which the roughest clip pays even while it seems to fall.
constexpr double inexact = 3;          ///< Of a point that is not exactly still, among plants that are.

/// Per interval, what it costs that a foot's toe is still, and its heel. Negative where that is likely.
using FootCosts = ToeAndHeel<Signal>;

/// The lesser of a point's speed and that of its net move meanwhile, so that jitter and twitches break no plant.
Signal net_speeds(const Path& velocity, int radius) {
    const Path sums = integrated(count(velocity), 1, [&](int i) { return velocity[i]; });
    return tabulate<double>(count(velocity), [&](int i) {
        const FrameRange around = widened({i, i + 1}, radius, count(velocity));
        return std::sqrt(std::min(velocity[i].squaredNorm(),
                                  (sums[around.end] - sums[around.start]).squaredNorm() / square(around.size())));
    });
}

class CostModel {
public:
    CostModel(const Body& body, const ContactFeatures& features, const Ground& ground, const Spread& spread)
        : body_(body), features_(features), ground_(ground), size_(body.intervals()) {
        speeds_ = tabulate<ToeAndHeel<Signal>>(count(body.legs), spread, [&](int leg) {
            return ToeAndHeel<Signal>{over_ground(features.feet[leg].toe, body.legs[leg].toe),
                                      over_ground(features.feet[leg].heel, body.legs[leg].heel)};
        });
        std::vector<Weighted> speeds;
        for (int leg = 0; leg < count(body.legs); ++leg) {
            for (int i = 0; i < size_; i += sparse_stride(body.dt)) {
                speeds.push_back({speeds_[leg].toe[i], features.feet[leg].resting[i]});
            }
        }
        noise_ = std::clamp(quantile(std::move(speeds), 0.5) - usual_noise, 0.0, noisiest);
    }

    /// `meant` are its meant moves.
    [[nodiscard]] FootCosts foot_costs(int leg, const FootStillness& meant, const Flags& airborne,
                                       const Flags& off_feet, bool is_placed) const {
        const FootFeatures& foot = features_.feet[leg];
        const LegPath& path = body_.legs[leg];
        const ToeAndHeel<Path> slips{unsmoothed(path.toe), unsmoothed(path.heel)};
        const Signal toe_exactness = exactness_of(slips.toe, foot.resting);
        Signal heel_exactness = exactness_of(slips.heel, foot.resting);
        for (int i = 0; i < size_; ++i) {
            // A heel may swivel about an exact toe, but makes no plant of its own beside one.
            heel_exactness[i] = std::max(heel_exactness[i], slips.toe[i].norm() < exact_speed ? 0 : toe_exactness[i]);
        }
        const auto costs = [&](const Signal& speeds, const Path& slip, const Signal& exactness, const Flags& barred,
                               double limit, double lift) {
            // A twitch among exact plants comes back and stays: a swing that passes its plant again is none.
            const int radius = frames_in(glitch_time, body_.dt);
            Signal net_slip = net_speeds(slip, radius);
            std::ranges::transform(net_slip, net_speeds(slip, 2 * radius), net_slip.begin(), std::ranges::max);
            return tabulate<double>(size_, [&](int i) {
                const double height = foot.height[i] / near_floor;
                const double running = std::max(
                    (features_.pelvis[i] - ground_.at(i, body_.pelvis[i]) - ground_.slip[i]).norm() - running_speed,
                    0.0);
                const double widening = std::max(per_noise * noise_, per_speed * running) * bell(square(height));
                const double allowed = off_feet[i] != 0 ? creep_speed : limit + per_speed * ground_.slip[i].norm();
                const double ratio = square(speeds[i]) / (square(allowed) + (off_feet[i] != 0 ? 0 : square(widening)));
                const double raised =
                    std::max(((path.foot(i).y() + path.foot(i + 1).y()) / 2 - foot.flat_heel) / lift, 0.0);
                // A fast foot is less likely the faster it is, but a body must stand on something.
                double cost = (ratio < 1 ? ratio - 1 : std::log(ratio)) + square(square(raised)) +
                              4 * square(std::max(height - 1, 0.0));
                if (net_slip[i] > 10 * exact_speed + per_speed * std::abs(ground_.share) * features_.pelvis[i].norm()) {
                    cost += inexact * exactness[i];
                }
                return barred[i] + airborne[i] != 0 ? INFINITY : off_feet[i] != 0 && cost < 0 ? cost / 10 : cost;
            });
        };
        FootCosts both{costs(speeds_[leg].toe, slips.toe, toe_exactness, meant.toe, resting_speed, -3 * near_floor / 2),
                       costs(speeds_[leg].heel, slips.heel, heel_exactness, meant.heel, heel_speed, near_floor / 2)};
        // Noise can make the heel of a flat foot look the stiller, but it does not stand without its toe.
        for (int i = 0; i < size_ && !is_placed; ++i) {
            const double flat = bell(square((path.foot(i).y() - foot.flat_heel) / (2 * near_floor)));
            if (const double excess = both.toe[i] - both.heel[i] + 0.2; excess > 0 && std::isfinite(excess)) {
                both.toe[i] -= std::min(2 * flat * noise_ / noisiest, 1.0) * excess;
            }
        }
        return both;
    }

    /// Per interval, the cost of no foot being planted.
    [[nodiscard]] Signal support_costs(const Flags& excused) const {
        // In a rough clip neither the speed of a foot nor the fall of the hips says much.
        return tabulate<double>(size_, [&](int i) {
            const double lowest = least_of_legs(body_, [&](int leg) { return features_.feet[leg].height[i]; });
            return excused[i] != 0 ? 0
                                   : no_support * (1 + 1.25 * noise_ / noisiest) *
                                         (1 - (1 - rough_fall * noise_ / noisiest) * features_.falling[i]) *
                                         (1 - smoothstep(near_floor, 2 * near_floor, lowest));
        });
    }

private:
    [[nodiscard]] Signal over_ground(const Path& velocity, const Path& point) const {
        const Path own = tabulate<Vec3>(
            size_, [&](int i) -> Vec3 { return velocity[i] - ground_.at(i, point[i]) - ground_.slip[i]; });
        return net_speeds(own, frames_in(glitch_time, body_.dt));
    }

    /// Horizontal, and less no drift: these are zero for a point that was keyed or cleaned.
    [[nodiscard]] Path unsmoothed(const Path& point) const {
        return tabulate<Vec3>(size_, [&](int i) {
            const Vec3 move = point[i + 1] - point[i] - ground_.share * (body_.pelvis[i + 1] - body_.pelvis[i]);
            return horizontal(move / body_.dt - ground_.at(i, (point[i] + point[i + 1]) / 2));
        });
    }

    /// From 0 to 1, how far the foot is exactly still whenever it rests, at about that time.
    [[nodiscard]] Signal exactness_of(const Path& slip, const Signal& resting) const {
        CurveFit<double> fit(size_);
        fit.add_smoothness(0.5 / body_.dt, 0);
        for (int i = 0; i < size_; ++i) {
            // Over a moving ground nothing is exactly still by chance, however restless it looks.
            const bool is_exact = slip[i].norm() < exact_speed / 4;
            fit.add_value(i, is_exact ? 1 : 0, is_exact && ground_.moves() && features_.held[i] == 0 ? 1 : resting[i]);
        }
        Signal shares = std::move(fit).solve();
        std::ranges::transform(shares, shares.begin(),
                               [&](double share) { return smoothstep(exact_share / 2, exact_share, share); });
        return shares;
    }

    const Body& body_;
    const ContactFeatures& features_;
    const Ground& ground_;
    int size_;
    std::vector<ToeAndHeel<Signal>> speeds_;
    double noise_ = 0;
};

/// Lets each state come from any other, at `cost` for each bit that differs. Returns where each now comes from.
std::array<std::uint8_t, 16> switch_states(std::array<double, 16>& totals, int states, double cost) {
    std::array<std::uint8_t, 16> origins{};
    std::iota(origins.begin(), origins.end(), 0);
    for (int bit = 1; bit < states; bit *= 2) {
        for (int state = 0; state < states; ++state) {
            if (totals[state ^ bit] + cost < totals[state]) {
                totals[state] = totals[state ^ bit] + cost;
                origins[state] = origins[state ^ bit];
            }
        }
    }
    return origins;
}

/// The cheapest states of `first` and the leg after it, given those of the others. Bits 0 and 1 of a state are the
/// toe and the heel of the one, and bits 2 and 3 those of the other.
void decode_pair(Stillness& stillness, int first, const std::vector<FootCosts>& costs, const Signal& unsupported,
                 double dt) {
    const int legs = std::min(2, count(costs) - first);
    const int states = 1 << (2 * legs);
    std::vector<std::array<std::uint8_t, 16>> origins(unsupported.size());
    std::array<double, 16> totals{};
    for (int i = 0; i < count(origins); ++i) {
        origins[i] = switch_states(totals, states, switch_cost / dt);
        bool others_support = false;
        for (int leg = 0; leg < count(costs); ++leg) {
            if (const int shift = 2 * (leg - first); shift >= 0 && shift < 2 * legs) {
                const double toe = costs[leg].toe[i];
                const double heel = costs[leg].heel[i];
                const std::array<double, 4> own = {0, toe, heel, toe + heel};
                for (int state = 0; state < states; ++state) {
                    totals[state] += own[state >> shift & 3];
                }
            } else {
                others_support = others_support || stillness[leg].either(i);
            }
        }
        totals[0] += others_support ? 0 : unsupported[i];
    }
    auto state = std::min_element(totals.begin(), totals.begin() + states) - totals.begin();
    for (int i = count(origins) - 1; i >= 0; state = origins[i--][state]) {
        for (int leg = 0; leg < legs; ++leg) {
            stillness[first + leg].toe[i] = state >> (2 * leg) & 1;
            stillness[first + leg].heel[i] = state >> (2 * leg + 1) & 1;
        }
    }
}

Plants plants_of(const Flags& still, const Signal& costs) {
    Plants plants;
    for (const FrameRange run : runs_of(still)) {
        Plant plant{{run.start, run.end + 1}, 1 / (2 + std::max(sum_over(costs, run) / run.size(), -1.0))};
        // Two plants with no frame between them would be one in any list of frames.
        if (!plants.empty() && plants.back().end == plant.start) {
            const bool earlier_yields = plants.back().size() > plant.size();
            plants.back().end -= earlier_yields ? 1 : 0;
            plant.start += earlier_yields ? 0 : 1;
        }
        if (plant.size() > 1) {
            plants.push_back(plant);
        }
    }
    return plants;
}

}  // namespace

Contacts track_contacts(const Body& body, const ContactFeatures& features, const Ground& ground,
                        const OffFeet& off_feet, const Flags& airborne, bool is_placed, const Spread& spread) {
    const int size = body.intervals();
    const int legs = count(body.legs);
    const CostModel model(body, features, ground, spread);
    const Stillness meant = find_meant_moves(body, features, ground);
    const auto costs = tabulate<FootCosts>(legs, spread, [&](int leg) {
        return model.foot_costs(leg, meant[leg], airborne, off_feet.legs[leg], is_placed);
    });
    const Signal unsupported = model.support_costs(off_feet.falls);
    Stillness stillness(legs, {{Flags(size), Flags(size)}});
    // One pair is decoded exactly. More are each decoded alone, and then in turn against the rest.
    for (int pass = legs > 2 ? 0 : 1; pass < 2; ++pass) {
        for (int first = 0; first < legs; first += 2) {
            decode_pair(stillness, first, costs, pass == 0 ? Signal(size) : unsupported, body.dt);
        }
    }
    return tabulate<FootContacts>(legs, [&](int leg) {
        return FootContacts{plants_of(stillness[leg].toe, costs[leg].toe),
                            plants_of(stillness[leg].heel, costs[leg].heel)};
    });
}

}  // namespace footplant
