#include "footplant/contact/slip.h"

#include <array>
#include <cmath>

#include "footplant/motion/curve_fit.h"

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
std::vector<Sample> telling_samples(const Cues& cues) {
    constexpr int enough = 3000;
    constexpr double faint = 0.02;
    std::vector<Sample> samples;
    const int stride = std::max(sparse_stride(cues.dt), cues.edges() / enough);
    for (const FootCues& foot : cues.feet) {
        for (int edge = 0; edge < cues.edges(); edge += stride) {
            if (foot.resting[edge] > faint &&
                (foot.toe[edge] - cues.pelvis[edge]).squaredNorm() > square(agreement.back())) {
                samples.push_back({level(foot.toe[edge]), cues.pelvis[edge], foot.resting[edge]});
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

Path refit_drift(const Cues& cues, double share, const Path& drift, double scale) {
    CurveFit<Vec3> fit(cues.edges());
    fit.want_smooth(drift_smoothing / cues.dt, 0);
    for (int edge = 0; edge < cues.edges(); ++edge) {
        fit.want_value(edge, Vec3::Zero(), drift_doubt);
        for (const FootCues& foot : cues.feet) {
            const Vec3 seen = level(foot.toe[edge]) - share * cues.pelvis[edge];
            fit.want_value(edge, seen, foot.resting[edge] * bell((seen - drift[edge]).squaredNorm() / square(scale)));
        }
    }
    return std::move(fit).solve();
}

double typical_speed(const Cues& cues, const Path& drift) {
    std::vector<Weighted> speeds;
    for (int edge = 0; edge < cues.edges(); edge += sparse_stride(cues.dt)) {
        double resting = 0;
        for (const FootCues& foot : cues.feet) {
            resting = std::max(resting, foot.resting[edge]);
        }
        speeds.push_back({drift[edge].norm(), resting});
    }
    constexpr double below_any_skid = 0.4;
    return std::min(quantile(std::move(speeds), below_any_skid), fastest_typical_drift);
}

/// Calls `visit(edge, velocity)` for each foot that is still over an edge.
template <typename Visit>
void for_each_planted(const Body& body, const Stillness& stillness, Visit visit) {
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (int edge = 0; edge < body.edges(); ++edge) {
            if (stillness[leg].either(edge)) {
                const Path& point = stillness[leg].toe[edge] != 0 ? body.legs[leg].toe : body.legs[leg].heel;
                visit(edge, Vec3(level(point[edge + 1] - point[edge]) / body.dt));
            }
        }
    }
}

}  // namespace

Slip estimate_slip(const Cues& cues) {
    Slip slip{Path(cues.edges(), Vec3::Zero()), best_share(telling_samples(cues))};
    for (const double scale : agreement) {
        slip.velocity = refit_drift(cues, slip.share, slip.velocity, scale);
    }
    slip.drift = typical_speed(cues, slip.velocity);
    const double fastest = drift_spread * slip.drift + drift_allowance;
    for (int edge = 0; edge < cues.edges(); ++edge) {
        Vec3& velocity = slip.velocity[edge];
        velocity = velocity * (fastest / std::max(velocity.norm(), fastest)) + slip.share * cues.pelvis[edge];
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
    const auto pelvis = [&](int edge) -> Vec3 { return level(body.pelvis[edge + 1] - body.pelvis[edge]) / body.dt; };
    constexpr double too_slow_to_tell = 0.2;
    double along = 0;
    double total = 1e-9;
    for_each_planted(body, stillness, [&](int edge, const Vec3& velocity) {
        along += velocity.dot(pelvis(edge));
        total += pelvis(edge).squaredNorm() + square(too_slow_to_tell);
    });
    const double share = std::clamp(along / total, least_share, most_share);

    CurveFit<Vec3> fit(body.edges());
    fit.want_smooth(drift_smoothing / body.dt, 0);
    for_each_planted(body, stillness,
                     [&](int edge, const Vec3& velocity) { fit.want_value(edge, velocity - share * pelvis(edge), 1); });
    Path slip = std::move(fit).solve();
    for (int edge = 0; edge < body.edges(); ++edge) {
        slip[edge] += share * pelvis(edge);
    }
    return {std::move(slip), share};
}

}  // namespace footplant
