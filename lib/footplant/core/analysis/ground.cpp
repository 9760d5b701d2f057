#include "footplant/core/analysis/ground.h"

#include <utility>

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double slowest_ground = 0.12;  ///< m/s under which a ground is still.
constexpr double least_stride = 0.35;    ///< m that the feet swing under a body in place, and that its ground travels.
constexpr double steadiness = 0.7;       ///< The share of its speed that a steady ground has along one direction.
constexpr double steady_stray = 0.2;     ///< m that a ground may stray from a constant velocity, and be given one.
constexpr double least_share = -1.5;     ///< Of the pelvis's velocity, in the slip: a root at 0.4 of the right speed.
constexpr double most_share = 0.6;       ///< A root at 2.5 times it. A share of 1 would be a skid.
constexpr double drift_spread = 3.2;     ///< Times its typical speed, past which drift is part of the move.

/// The word of a foot, or of another part, on the velocity of the ground.
struct VelocitySample {
    int interval = 0;
    Vec3 velocity;  ///< Horizontal, and less what `Ground::at` accounts for.
    double weight = 0;
    int point = 0;  ///< A leg, or the number of legs plus a part.
};
using Samples = std::vector<VelocitySample>;

/// About 30 a second, or of every interval if `dense`. `weight_of(point, interval)` is negative where a heel speaks.
template <typename Weight>
Samples samples_of(const Body& body, const Ground& ground, FrameRange intervals, bool dense, Weight weight_of) {
    const std::vector<BodyPart> parts = body.parts();
    const int legs = count(body.legs);
    Samples samples;
    for (int i = intervals.start; i < intervals.end;
         i += dense ? 1 : std::max(sparse_stride(body.dt), intervals.size() / 2000)) {
        for (int point = 0; point < legs + count(parts); ++point) {
            if (const double weight = weight_of(point, i); std::abs(weight) > 0.01) {
                const Path& path = point >= legs ? body.path(parts[point - legs])
                                   : weight > 0  ? body.legs[point].toe
                                                 : body.legs[point].heel;
                const Vec3 velocity = horizontal(path[i + 1] - path[i]) / body.dt;
                samples.push_back({i, velocity - ground.at(i, (path[i] + path[i + 1]) / 2), std::abs(weight), point});
            }
        }
    }
    return samples;
}

/// The `x` for which `x * basis(interval)` is nearest to the velocities by the sum of distances, found by Weiszfeld's
/// iteration from `x`. `Value` is a share of a velocity, or a velocity. It is exact if most samples are.
template <typename Value, typename Basis>
Value median_fit(const Samples& samples, Value x, double reach, Basis basis) {
    for (int round = 0; round < 24; ++round) {
        Value sum = 1e-9 * x;
        double total = 1e-9;
        for (const VelocitySample& one : samples) {
            const auto unit = basis(one.interval);
            const double miss = (one.velocity - x * unit).norm();
            const double weight =
                one.weight * bell(square(miss / reach)) / (miss + (round == 0 ? 1 : exact_speed / 10));
            if constexpr (std::is_same_v<Value, double>) {
                sum += weight * one.velocity.dot(unit);
                total += weight * unit.squaredNorm();
            } else {
                sum += weight * one.velocity;
                total += weight;
            }
        }
        x = sum / total;
    }
    return x;
}

Vec3 median_velocity(const Samples& samples) {
    return median_fit<Vec3>(samples, Vec3::Zero(), INFINITY, [](int /*interval*/) { return 1.0; });
}

/// A gait of uneven speed is held with the least change at its mean, unless many of its samples keep to one velocity.
Vec3 velocity_of_gait(const Samples& samples) {
    const Vec3 median = median_velocity(samples);
    Vec3 mean = Vec3::Zero();
    int agreeing = 0;
    for (const VelocitySample& one : samples) {
        mean += one.velocity / count(samples);
        agreeing += 100 * (one.velocity - median).norm() < median.norm() ? 1 : 0;
    }
    return 3 * agreeing > count(samples) ? median : mean;
}

/// The smooth curve through what `share` of the pelvis's velocity leaves of the samples, plus that share. A sample
/// that is `reach` from `earlier` loses its weight.
Path smooth_fit(const Samples& samples, const ContactFeatures& features, double share, const Path& earlier,
                double reach, double dt) {
    CurveFit<Vec3> fit(count(earlier));
    fit.add_smoothness(smooth_time / dt, 0);
    for (const auto& [i, velocity, weight, point] : samples) {
        const int part = point - count(features.feet);
        const double rise = part < 0 ? features.feet[point].rise(i) : features.parts[part].velocity[i].y();
        const Vec3 whole = velocity + Vec3(0, rise, 0);
        fit.add_value(i, whole - share * features.pelvis[i],
                      weight * bell((whole - earlier[i]).squaredNorm() / square(reach)));
    }
    // Without labels, the drift is drawn to zero where no foot speaks for it.
    for (int i = 0; i < count(earlier) && std::isfinite(reach); ++i) {
        fit.add_value(i, Vec3::Zero(), 0.01);
    }
    Path curve = std::move(fit).solve();
    for (int i = 0; i < count(curve); ++i) {
        curve[i] = features.held[i] != 0 ? Vec3::Zero() : Vec3(curve[i] + share * features.pelvis[i]);
    }
    return curve;
}

/// How far the point that the ground turns about is from its `centre`, if that is near and so explains what is left of
/// the velocities. Otherwise the ground passes as well as turning.
Vec3 offset_of_pivot(const Samples& samples, const Ground& ground, const Body& body) {
    Vec3 sum = Vec3::Zero();
    double total = 1e-9;
    for (const auto& [i, velocity, weight, point] : samples) {
        sum += weight * ground.turn_at(i) * Vec3::UnitY().cross(velocity);
        total += weight * square(ground.turn_at(i));
    }
    const double trunk = (body.legs.front().hip[0] - body.legs.back().hip[0]).norm();
    return sum.norm() < (least_stride + trunk) * total ? Vec3(sum / total) : Vec3::Zero();
}

/// The velocity near `estimate` that low toes keep to exactly, as they do once keyed or cleaned.
std::optional<Vec3> exact_velocity(const Body& body, const ContactFeatures& features, const Ground& ground,
                                   const Vec3& estimate) {
    Samples steady;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const Samples own = samples_of(body, ground, {0, body.intervals()}, true, [&](int one, int i) {
            return one == leg && features.held[i] == 0 ? bell(square(features.feet[leg].height[i] / near_zero)) : 0;
        });
        for (int i = 1; i < count(own); ++i) {
            if ((own[i].velocity - own[i - 1].velocity).norm() < exact_speed * std::min(30 * body.dt, 1.0) &&
                own[i].interval == own[i - 1].interval + 1 &&
                (own[i].velocity - estimate).norm() < estimate.norm() / 2) {
                steady.push_back(own[i]);
            }
        }
    }
    const Vec3 exact = median_velocity(steady);
    const auto agrees = [&](const VelocitySample& one) { return (one.velocity - exact).norm() < exact_speed; };
    const auto agreeing = std::ranges::count_if(steady, agrees);
    // An eased stance is at one speed on both sides of its middle, by symmetry.
    double stances = 0;
    for (const FootFeatures& foot : features.feet) {
        stances += foot.swings.empty() ? 0 : sum_over(foot.resting, {0, body.intervals()});
    }
    return 2 * agreeing > count(steady) && 5.0 * static_cast<double>(agreeing) > stances &&
                   12 * agreeing > body.intervals()
               ? std::optional(exact)
               : std::nullopt;
}

/// The ground of a body in place: it outruns the hips, and the feet step over it and do not merely slide out.
template <typename Resting>
Path passing_velocity(const Body& body, const ContactFeatures& features, const Ground& ground, Resting resting,
                      MotionMode mode) {
    const int size = body.intervals();
    const double time = (size - count_set(features.held, {0, size})) * body.dt;
    const int windows = std::min(frames_in(size * body.dt, stride_time), size);
    Path velocities;
    std::vector<Weighted> strides;
    double speed = 0;
    double hip_speed = 0;
    Vec3 mean = Vec3::Zero();
    for (std::int64_t w = 0; w < windows; ++w) {
        const FrameRange part{static_cast<int>(w * size / windows), static_cast<int>((w + 1) * size / windows)};
        const double share = (part.size() - count_set(features.held, part)) * body.dt / time;
        velocities.push_back(median_velocity(samples_of(body, ground, part, false, resting)));
        mean += share * velocities.back();
        speed += share * velocities.back().norm();
        hip_speed += horizontal(body.pelvis[part.end] - body.pelvis[part.start]).norm() / time;
        const auto less_stride = [&](int leg) {
            const auto swing = [&](int i) {
                return horizontal(body.legs[leg].toe[part.start + i] - body.pelvis[part.start + i]);
            };
            return -extent_of(tabulate<Vec3>(part.size() + 1, swing), {0, part.size() + 1});
        };
        strides.push_back({-least_of_legs(body, less_stride), share});
    }
    const auto keeps_up = [&](const LegPath& leg) {
        const Vec3 net = leg.toe.back() - leg.toe.front() - (body.pelvis.back() - body.pelvis.front());
        return 2 * horizontal(net).norm() < speed * time;
    };
    const bool steps = quantile(strides, 0.6) > std::min(least_stride, speed * stride_time / 2) &&
                       speed * time > least_stride && std::ranges::all_of(body.legs, keeps_up);
    const bool steady = mean.norm() > steadiness * speed;
    // A ground that changes its direction must be faster, under hips that hardly move at all.
    const bool passes =
        steady ? speed > std::max(slowest_ground, 3 * hip_speed) : speed > std::max(2 * slowest_ground, 10 * hip_speed);
    const bool turns = !ground.turning.rates.empty() && hip_speed < slowest_ground;
    if (mode == MotionMode::automatic && !turns && !(passes && steps)) {
        return {};
    }
    const Vec3 overall = median_velocity(samples_of(body, ground, {0, size}, false, resting));
    const std::optional<Vec3> exact = exact_velocity(body, features, ground, overall);
    const bool constant = std::ranges::all_of(velocities, [&](const Vec3& one) {
        return one.isZero(0) || (one - overall).norm() < (1 - steadiness) * speed;
    });
    return tabulate<Vec3>(size, [&](int i) {
        const Vec3 varying = spline_at(velocities, (i + 0.5) * windows / size - 0.5);
        return features.held[i] != 0 ? Vec3::Zero() : exact.value_or(constant ? overall : varying);
    });
}

double share_of_pelvis(Samples samples, const ContactFeatures& features) {
    // A foot that moves with the body may be skidding.
    std::erase_if(samples, [&](const VelocitySample& one) {
        return (one.velocity - features.pelvis[one.interval]).norm() < std::min(resting_speed, one.velocity.norm());
    });
    double best = 0;
    double best_score = 0;
    for (int step = 0; step <= 42; ++step) {
        const double share = std::lerp(least_share, most_share, step / 42.0);
        double score = 0;
        for (const auto& [i, velocity, weight, point] : samples) {
            score += weight * bell((velocity - share * features.pelvis[i]).squaredNorm() / square(resting_speed));
        }
        if (score *= 1 - std::abs(share) / 10; score > best_score) {
            best = share;
            best_score = score;
        }
    }
    return std::clamp(median_fit(samples, best, resting_speed, [&](int i) { return features.pelvis[i]; }), least_share,
                      most_share);
}

/// The weight of a sample of `point`, once the contacts are known. Only a part that is on the floor speaks for it.
int planted_weight(const ContactFeatures& features, const Stillness& feet, const std::vector<Flags>& parts, int point,
                   int i) {
    if (const int part = point - count(feet); part >= 0) {
        const Signal& resting = features.parts[part].resting;
        return !resting.empty() && resting[i] > 0 && parts[part][i] != 0 ? 1 : 0;
    }
    return features.held[i] != 0 ? 0 : feet[point].toe[i] != 0 ? 1 : -feet[point].heel[i];
}

}  // namespace

Vec3 Ground::at(int interval, const Vec3& point) const {
    return turn_at(interval) * Vec3::UnitY().cross(point - centre) + (moves() ? velocity[interval] : Vec3::Zero());
}

std::vector<GroundTransform> Ground::transforms(double dt, int origin) const {
    if (!moves()) {
        return {};
    }
    std::vector<GroundTransform> result(1);
    for (int i = 0; i < count(velocity); ++i) {
        const GroundTransform half{std::cos(turn_at(i) * dt / 2), std::sin(turn_at(i) * dt / 2)};
        const GroundTransform whole = half.after(half);
        const GroundTransform step{whole.cosine, whole.sine,
                                   centre - whole.turned(centre) + half.turned(velocity[i]) * dt};
        result.push_back(result.back().after(step.inverse()));
    }
    std::ranges::for_each(result, [back = result[origin].inverse()](GroundTransform& one) { one = back.after(one); });
    result[origin] = {};
    return result;
}

Ground estimate_ground(const Body& body, const ContactFeatures& features, FrameRange own, MotionMode mode) {
    const FrameRange all{0, body.intervals()};
    const auto resting = [&](int point, int i) {
        const int part = point - count(features.feet);
        const Signal& weights = part < 0 ? features.feet[point].resting : features.parts[part].resting;
        return weights.empty() ? 0 : weights[i];
    };
    Ground ground{.centre = horizontal(sum_over(body.pelvis, {0, body.frames()})) / body.frames()};
    if (mode != MotionMode::travelling) {
        Path straight = passing_velocity(body, features, ground, resting, mode);
        // Under a run, a foot that twists is far likelier than a ground that turns a corner at each step.
        const Turning turning = estimate_turning(body, features, own);
        const double speed =
            straight.empty() ? 10 * horizontal(body.pelvis.back() - body.pelvis.front()).norm() / (all.end * body.dt)
                             : quantile(all.end, 0.5, [&](int i) { return straight[i].norm(); });
        const bool may_turn =
            std::abs(mean_over(turning.rates, own)) * speed < 2 && (turning.is_steady || speed < fastest_error);
        ground.turning = may_turn ? turning : Turning{};
        ground.velocity = ground.turning.rates.empty() ? std::move(straight)
                                                       : passing_velocity(body, features, ground, resting, mode);
        ground.turning = ground.moves() ? ground.turning : Turning{};
    }
    if (!ground.moves()) {
        ground.share = share_of_pelvis(samples_of(body, ground, all, false, resting), features);
    }
    const Samples samples = samples_of(body, ground, all, true, resting);
    ground.slip = tabulate<Vec3>(all.end, [&](int i) -> Vec3 { return ground.share * features.pelvis[i]; });
    for (const double widening : {2.0, 1.4, 1.0, 0.8}) {
        ground.slip = smooth_fit(samples, features, ground.share, ground.slip, widening * resting_speed, body.dt);
    }
    const auto drift = [&](int i) -> Vec3 { return ground.slip[i] - ground.share * features.pelvis[i]; };
    const auto speed = [&](int i) { return Weighted{drift(samples[i].interval).norm(), samples[i].weight}; };
    ground.fastest_drift = drift_spread * std::min(quantile(tabulate<Weighted>(count(samples), speed), 0.4), noisiest);
    const double fastest = ground.fastest_drift + resting_speed / 2;
    for (int i = 0; i < all.end; ++i) {
        ground.slip[i] -= drift(i) * (1 - fastest / std::max(drift(i).norm(), fastest));
    }
    return ground;
}

Ground fit_ground(Ground ground, const Body& body, const ContactFeatures& features, const Stillness& stillness,
                  const std::vector<Flags>& parts, FrameRange own, std::optional<double> speed) {
    const auto planted = [&](int point, int i) { return planted_weight(features, stillness, parts, point, i); };
    const Path estimate = std::exchange(ground.velocity, {});
    ground.turning = fit_turning(std::move(ground.turning), body, features, stillness);
    if (!ground.turning.rates.empty()) {
        ground.centre += offset_of_pivot(samples_of(body, ground, own, true, planted), ground, body);
    }
    Samples samples = samples_of(body, ground, {0, body.intervals()}, true, planted);
    double along = 0;
    double total = 1e-9;
    for (const auto& [i, velocity, weight, point] : samples) {
        along += velocity.dot(features.pelvis[i]);
        total += features.pelvis[i].squaredNorm() + square(noisiest);
    }
    ground.share = estimate.empty() ? std::clamp(along / total, least_share, most_share) : 0;
    ground.slip = smooth_fit(samples, features, ground.share, ground.slip, INFINITY, body.dt);
    std::erase_if(samples,
                  [&](const VelocitySample& one) { return one.interval < own.start || one.interval >= own.end; });
    if (estimate.empty() || samples.empty()) {
        ground.turning = {};
        return ground;
    }
    // Only what strays within a few steps counts: the strides take up a slower change unseen.
    const Vec3 mean = sum_over(ground.slip, own) / std::max(own.size() - count_set(features.held, own), 1);
    Vec3 stray = Vec3::Zero();
    double furthest = 0;
    for (int i = 0; i < body.intervals(); ++i) {
        stray = (1 - std::min(body.dt / stride_time, 1.0)) * stray +
                (features.held[i] != 0 ? 0 : body.dt) * horizontal(ground.slip[i] - mean);
        furthest = std::max(furthest, stray.norm());
    }
    const bool constant =
        speed || (own.start > 0 && own.size() * body.dt < 1.5 * stride_time) || furthest < steady_stray;
    const Vec3 typical = features.feet.front().swings.empty() ? median_velocity(samples) : velocity_of_gait(samples);
    const Vec3 usual = exact_velocity(body, features, ground, typical).value_or(typical);
    const Vec3 steady = speed ? Vec3(*speed * unit_or(usual, Vec3::Zero())) : usual;
    ground.velocity = tabulate<Vec3>(body.intervals(), [&](int i) {
        return constant && features.held[i] == 0 ? steady : horizontal(ground.slip[i]);
    });
    std::ranges::transform(ground.slip, ground.velocity, ground.slip.begin(), std::minus<>());
    return ground;
}

}  // namespace footplant
