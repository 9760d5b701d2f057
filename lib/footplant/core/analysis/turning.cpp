#include "footplant/core/analysis/turning.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double least_turn = radians(30);   ///< That a turning ground turns in all.
constexpr double slowest_turn = radians(8);  ///< Per second.
constexpr double telling_length = 0.08;      ///< m of a level line, from which its direction is to be trusted.
constexpr double agreeing_share = 0.7;       ///< Of the lines, that turn as the ground does.

/// How fast a line that lies on the ground turns.
struct RateSample {
    int interval = 0;
    double rate = 0;
    double weight = 0;
};
using RateSamples = std::vector<RateSample>;

/// The lines are each foot, and those from each toe to the next. `rests(leg, interval)` is how surely the toe does, and
/// `lies` the whole foot.
template <typename Rests, typename Lies>
RateSamples rate_samples(const Body& body, int stride, Rests rests, Lies lies) {
    RateSamples samples;
    const auto add = [&](int i, const Path& from, const Path& to, double weight) {
        const Vec3 before = horizontal(to[i] - from[i]);
        const Vec3 after = horizontal(to[i + 1] - from[i + 1]);
        // A line that changes its length has an end that moves.
        const double stretch = (after.norm() - before.norm()) / body.dt / creep_speed;
        weight *= bell(square(stretch)) * before.squaredNorm() / (before.squaredNorm() + square(telling_length));
        if (weight > 0.01) {
            samples.push_back({i, yaw_between(before, after) / body.dt, weight});
        }
    };
    for (int i = 0; i < body.intervals(); i += stride) {
        for (int leg = 0; leg < count(body.legs); ++leg) {
            add(i, body.legs[leg].toe, body.legs[leg].heel, lies(leg, i));
            for (int other = 0; other < leg; ++other) {
                add(i, body.legs[leg].toe, body.legs[other].toe, square(rests(leg, i) * rests(other, i)));
            }
        }
    }
    return samples;
}

/// The value with `share` of the samples' weight below it.
double rate_quantile(const RateSamples& samples, double share) {
    return quantile(tabulate<Weighted>(count(samples),
                                       [&](int i) {
                                           return Weighted{samples[i].rate, samples[i].weight};
                                       }),
                    share);
}

/// The curve that is nearest to the samples by the sum of distances, and smooth over `time`.
Signal rate_curve(const RateSamples& samples, const Flags& held, double dt, double time) {
    Signal rates(held.size());
    for (int round = 0; round < 8; ++round) {
        CurveFit<double> fit(count(held));
        fit.add_smoothness(time / dt, 0);
        for (const auto& [i, rate, weight] : samples) {
            fit.add_value(i, rate, weight / (round == 0 ? 1 : 0.2 + std::abs(rate - rates[i]) / slowest_turn));
        }
        rates = std::move(fit).solve();
    }
    return rates;
}

Signal unless_held(Signal rates, const Flags& held) {
    std::ranges::transform(rates, held, rates.begin(),
                           [](double rate, int is_held) { return is_held != 0 ? 0 : rate; });
    return rates;
}

/// How far the hips end up turned in `own`, or all the feet if that is further and `feet_count`.
double net_turn(const Body& body, FrameRange own, bool feet_count) {
    const auto of_line = [&](const Path& from, const Path& to) {
        double turn = 0;
        for (int i = own.start, next = 0; i < own.end; i = next) {
            next = std::min(i + sparse_stride(body.dt), own.end);
            turn += yaw_between(to[i] - from[i], to[next] - from[next]);
        }
        return std::abs(turn);
    };
    const double feet = least_of_legs(body, [&](int leg) { return of_line(body.legs[leg].toe, body.legs[leg].heel); });
    return std::max(feet_count ? feet : 0, of_line(body.legs.front().hip, body.legs.back().hip));
}

}  // namespace

Turning estimate_turning(const Body& body, const ContactFeatures& features, FrameRange own) {
    const auto resting = [&](int leg, int i) { return features.feet[leg].resting[i]; };
    const int stride = sparse_stride(body.dt);
    const RateSamples samples = rate_samples(body, stride, resting, resting);
    const double usual = rate_quantile(samples, 0.5);
    const double time = own.size() * body.dt;
    const auto keeps_to_it = [&](double share, double least) {
        return rate_quantile(samples, usual > 0 ? share : 1 - share) / usual > least;
    };
    // A turn that starts and stops is over in a few seconds, and comes to rest at both ends.
    const bool is_brief = time < 8 * stride_time;
    const bool is_steady =
        keeps_to_it(1 - agreeing_share, agreeing_share) && (!is_brief || keeps_to_it(0.1, agreeing_share));
    if (samples.empty() || (!is_steady && !is_brief)) {
        return {};
    }
    const Signal rates = unless_held(
        is_steady ? Signal(body.intervals(), usual) : rate_curve(samples, features.held, body.dt, smooth_time),
        features.held);
    const double turn = sum_over(rates, own) * body.dt;
    double agreeing = 0;
    double total = 0;
    for (const auto& [i, rate, weight] : samples) {
        total += weight * std::abs(rates[i]);
        agreeing += rates[i] * turn > 0 && rate / rates[i] > 0.5 ? weight * std::abs(rates[i]) : 0;
    }
    const bool shows =
        std::abs(turn) > std::max({least_turn, slowest_turn * time,
                                   3 * net_turn(body, own, !keeps_to_it(1 - agreeing_share, agreeing_share))});
    return shows && agreeing > agreeing_share * total ? Turning{rates, is_steady} : Turning{};
}

Turning fit_turning(Turning estimate, const Body& body, const ContactFeatures& features, const Stillness& stillness) {
    if (estimate.rates.empty() || estimate.is_steady) {
        return estimate;
    }
    const RateSamples samples = rate_samples(
        body, 1, [&](int leg, int i) { return stillness[leg].toe[i]; },
        [&](int leg, int i) { return stillness[leg].both(i); });
    return samples.empty()
               ? estimate
               : Turning{unless_held(rate_curve(samples, features.held, body.dt, glitch_time / 2), features.held)};
}

}  // namespace footplant
