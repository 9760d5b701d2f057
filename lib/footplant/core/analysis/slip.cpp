#include "footplant/core/analysis/slip.h"

#include <array>
#include <cmath>

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

// The shares that are searched: from a root at 0.4 of the right speed to one at 2.5 times it. A share of 1 would be
// feet that move with the body, which is a skid.
constexpr double least_share = -1.5;
constexpr double most_share = 0.6;
/// Feet that differ from the slip by this much, in m/s, lose their say in it. It narrows from round to round.
constexpr std::array agreement = {0.6, 0.45, 0.35, 0.25};
constexpr double drift_smoothing = 0.1;
/// Draws the drift to zero where no foot speaks for it.
constexpr double drift_doubt = 0.01;
// Drift past this many times its typical speed, plus an allowance, is no error but part of the move.
constexpr double drift_spread = 3.5;
constexpr double drift_allowance = 0.15;
constexpr double fastest_typical_drift = 0.3;

struct Sample {
    Vec3 foot;
    Vec3 pelvis;
    double weight = 0;
};

/// A few thousand samples: a longer clip tells no more. A foot that moves with the body may be skidding, and is left
/// out.
std::vector<Sample> telling_samples(const ContactFeatures& features) {
    constexpr int enough = 3000;
    constexpr double faint = 0.02;
    std::vector<Sample> samples;
    const int stride = std::max(sparse_stride(features.dt), features.intervals() / enough);
    for (const FootFeatures& foot : features.feet) {
        for (int interval = 0; interval < features.intervals(); interval += stride) {
            if (foot.resting[interval] > faint &&
                (foot.toe[interval] - features.pelvis[interval]).squaredNorm() > square(agreement.back())) {
                samples.push_back({horizontal(foot.toe[interval]), features.pelvis[interval], foot.resting[interval]});
            }
        }
    }
    return samples;
}

double best_share(const std::vector<Sample>& samples) {
    constexpr double grid = 0.025;
    constexpr double bias_to_none = 0.1;
    double best = 0;
    double best_score = 0;
    for (long i = std::lround(least_share / grid); i <= std::lround(most_share / grid); ++i) {
        const double share = static_cast<double>(i) * grid;
        double score = 0;
        for (const Sample& sample : samples) {
            score += sample.weight * bell((sample.foot - share * sample.pelvis).squaredNorm() / square(agreement[2]));
        }
        score *= 1 - bias_to_none * std::abs(share);
        if (score > best_score) {
            best = share;
            best_score = score;
        }
    }
    return best;
}

Path refit_drift(const ContactFeatures& features, double share, const Path& drift, double scale) {
    CurveFit<Vec3> fit(features.intervals());
    fit.add_smoothness(drift_smoothing / features.dt, 0);
    for (int interval = 0; interval < features.intervals(); ++interval) {
        fit.add_value(interval, Vec3::Zero(), drift_doubt);
        for (const FootFeatures& foot : features.feet) {
            const Vec3 seen = horizontal(foot.toe[interval]) - share * features.pelvis[interval];
            fit.add_value(interval, seen,
                          foot.resting[interval] * bell((seen - drift[interval]).squaredNorm() / square(scale)));
        }
    }
    return std::move(fit).solve();
}

double typical_speed(const ContactFeatures& features, const Path& drift) {
    std::vector<Weighted> speeds;
    for (int interval = 0; interval < features.intervals(); interval += sparse_stride(features.dt)) {
        double resting = 0;
        for (const FootFeatures& foot : features.feet) {
            resting = std::max(resting, foot.resting[interval]);
        }
        speeds.push_back({drift[interval].norm(), resting});
    }
    constexpr double below_any_skid = 0.4;
    return std::min(quantile(std::move(speeds), below_any_skid), fastest_typical_drift);
}

/// Calls `visit(interval, velocity)` for each foot that is still over an interval.
template <typename Visit>
void for_each_planted(const Body& body, const Stillness& stillness, Visit visit) {
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (int interval = 0; interval < body.intervals(); ++interval) {
            if (stillness[leg].either(interval)) {
                const Path& point = stillness[leg].toe[interval] != 0 ? body.legs[leg].toe : body.legs[leg].heel;
                visit(interval, Vec3(horizontal(point[interval + 1] - point[interval]) / body.dt));
            }
        }
    }
}

}  // namespace

Slip estimate_slip(const ContactFeatures& features) {
    Slip slip{Path(features.intervals(), Vec3::Zero()), best_share(telling_samples(features))};
    for (const double scale : agreement) {
        slip.velocity = refit_drift(features, slip.share, slip.velocity, scale);
    }
    slip.drift = typical_speed(features, slip.velocity);
    const double fastest = drift_spread * slip.drift + drift_allowance;
    for (int interval = 0; interval < features.intervals(); ++interval) {
        Vec3& velocity = slip.velocity[interval];
        velocity = velocity * (fastest / std::max(velocity.norm(), fastest)) + slip.share * features.pelvis[interval];
    }
    return slip;
}

double damage_of(const Path& slip, double dt) {
    constexpr double in_good_capture = 0.04;
    constexpr double plain_to_see = 0.12;
    const int stride = sparse_stride(dt);
    const Signal speeds = tabulate<double>(count(slip) / stride,
                                           [&](int i) { return slip[static_cast<std::size_t>(i) * stride].norm(); });
    return smoothstep(in_good_capture, plain_to_see, quantile(speeds, 0.5));
}

Slip slip_of_plants(const Body& body, const Stillness& stillness) {
    const auto pelvis = [&](int interval) -> Vec3 {
        return horizontal(body.pelvis[interval + 1] - body.pelvis[interval]) / body.dt;
    };
    constexpr double too_slow_to_tell = 0.2;
    double along = 0;
    double total = 1e-9;
    for_each_planted(body, stillness, [&](int interval, const Vec3& velocity) {
        along += velocity.dot(pelvis(interval));
        total += pelvis(interval).squaredNorm() + square(too_slow_to_tell);
    });
    const double share = std::clamp(along / total, least_share, most_share);

    CurveFit<Vec3> fit(body.intervals());
    fit.add_smoothness(drift_smoothing / body.dt, 0);
    for_each_planted(body, stillness, [&](int interval, const Vec3& velocity) {
        fit.add_value(interval, velocity - share * pelvis(interval), 1);
    });
    Path slip = std::move(fit).solve();
    for (int interval = 0; interval < body.intervals(); ++interval) {
        slip[interval] += share * pelvis(interval);
    }
    return {std::move(slip), share};
}

}  // namespace footplant
