#include "footplant/core/analysis/ground.h"

#include <cmath>

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

/// The ground and the hips are compared in windows of this length.
constexpr double window_time = 1;
// In place on a steady ground: it moves, it outruns the hips, and it keeps its direction.
constexpr double slowest_steady_ground = 0.12;
constexpr double outruns_hips = 2;
constexpr double steadiness = 0.7;
// In place with the root pinned: the ground may vary, but it is faster and the hips hardly move at all.
constexpr double slowest_varying_ground = 0.25;
constexpr double pinned_hips = 0.1;
/// In a typical window the feet swing about the pelvis by this much, or by half of the ground's travel.
constexpr double least_stride = 0.35;
/// The ground gets this many times as far as any foot: the feet step, and do not merely slide out.
constexpr double outruns_feet = 2;
// A turning ground turns every resting foot one way, and not the hips.
constexpr double slowest_turn = radians(15);
constexpr double least_turn = radians(30);
// A ground that strays less than this from a constant velocity is taken to have one.
constexpr double steady_stray = 0.12;
constexpr double cycle_stray = 0.2;
constexpr double frozen_speed = 1e-3;
constexpr double varying_smoothing = 0.15;

struct VelocitySample {
    Vec3 velocity;
    double weight = 0;
};

/// The velocity that the turn of the ground gives to a point.
Vec3 turning_velocity(const Ground& ground, const Vec3& point) {
    return ground.turn * Vec3::UnitY().cross(point - ground.centre);
}

/// By Weiszfeld's iteration.
Vec3 geometric_median(const std::vector<VelocitySample>& samples) {
    constexpr int rounds = 12;
    constexpr double close = 1e-3;
    Vec3 median = Vec3::Zero();
    for (int round = 0; round < rounds; ++round) {
        Vec3 sum = Vec3::Zero();
        double total = 1e-30;
        for (const VelocitySample& one : samples) {
            const double weight = round == 0 ? one.weight : one.weight / ((one.velocity - median).norm() + close);
            sum += weight * one.velocity;
            total += weight;
        }
        median = sum / total;
    }
    return median;
}

/// Whether nothing moves at all. Some cycles hold their last pose for as long again, and that says nothing.
bool is_frozen(const Body& body, int interval) {
    const auto stays = [&](const Path& path) {
        return (path[interval + 1] - path[interval]).squaredNorm() < square(frozen_speed * body.dt);
    };
    return std::ranges::all_of(body.legs, [&](const LegPath& leg) { return stays(leg.toe) && stays(leg.knee); });
}

Vec3 velocity_under(const Body& body, const ContactFeatures& features, const Ground& ground, FrameRange intervals) {
    constexpr int enough = 2000;
    std::vector<VelocitySample> samples;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (int interval = intervals.start; interval < intervals.end;
             interval += std::max(sparse_stride(features.dt), intervals.size() / enough)) {
            if (!is_frozen(body, interval)) {
                const Vec3 velocity = horizontal(features.feet[leg].toe[interval]) -
                                      turning_velocity(ground, body.legs[leg].toe[interval]);
                samples.push_back({velocity, features.feet[leg].resting[interval]});
            }
        }
    }
    return geometric_median(samples);
}

double net_turn_of_hips(const Body& body, int stride) {
    const auto across = [&](int frame) -> Vec3 { return body.legs.back().hip[frame] - body.legs.front().hip[frame]; };
    double turn = 0;
    for (int frame = 0; frame < body.intervals(); frame += stride) {
        turn += yaw_between(across(frame), across(std::min(frame + stride, body.intervals())));
    }
    return turn;
}

double turn_of_ground(const Body& body, const ContactFeatures& features) {
    std::vector<Weighted> rates;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const FootFeatures& foot = features.feet[leg];
        for (int interval = 0; interval < body.intervals(); interval += sparse_stride(features.dt)) {
            rates.push_back({yaw_rate(body.legs[leg].foot(interval), foot.heel[interval] - foot.toe[interval]),
                             foot.resting[interval]});
        }
    }
    const double turn = quantile(rates, 0.5);
    const double whole = std::abs(turn) * body.intervals() * body.dt;
    if (std::abs(turn) < slowest_turn || whole < least_turn) {
        return 0;
    }
    const bool agreed = quantile(std::move(rates), turn > 0 ? 0.35 : 0.65) / turn > 0.6;
    return agreed && std::abs(net_turn_of_hips(body, sparse_stride(features.dt))) < whole / 3 ? turn : 0;
}

struct Windows {
    Path ground;  ///< The velocity in each.
    double ground_speed = 0;
    double hip_speed = 0;
    double stride = 0;
};

Windows survey(const Body& body, const ContactFeatures& features, const Ground& ground) {
    const int windows = std::min(frames_in(body.intervals() * body.dt, window_time), body.intervals());
    Windows result;
    Signal strides;
    for (std::int64_t i = 0; i < windows; ++i) {
        const FrameRange intervals{static_cast<int>(i * body.intervals() / windows),
                                   static_cast<int>((i + 1) * body.intervals() / windows)};
        result.ground.push_back(velocity_under(body, features, ground, intervals));
        result.ground_speed += result.ground.back().norm() / windows;
        result.hip_speed +=
            horizontal(body.pelvis[intervals.end] - body.pelvis[intervals.start]).norm() / (body.intervals() * body.dt);
        double stride = 0;
        for (const LegPath& leg : body.legs) {
            const Path swing = tabulate<Vec3>(intervals.size() + 1, [&](int frame) {
                return horizontal(leg.toe[intervals.start + frame] - body.pelvis[intervals.start + frame]);
            });
            stride += extent_of(swing, {0, count(swing)}) / count(body.legs);
        }
        strides.push_back(stride);
    }
    result.stride = quantile(std::move(strides), 0.7);
    return result;
}

bool feet_step(const Body& body, const Windows& windows) {
    const double travel = windows.ground_speed * body.intervals() * body.dt;
    const auto stays = [&](const LegPath& leg) {
        const Vec3 net = leg.toe.back() - leg.toe.front() - (body.pelvis.back() - body.pelvis.front());
        return outruns_feet * horizontal(net).norm() < travel;
    };
    return windows.stride > std::min(least_stride, windows.ground_speed * window_time / 2) && travel > least_stride &&
           std::ranges::all_of(body.legs, stays);
}

/// Calls `visit(leg, interval)` for each toe that is still over one of `intervals`.
template <typename Visit>
void for_each_still_toe(const Body& body, const Stillness& stillness, FrameRange intervals, Visit visit) {
    for (int leg = 0; leg < count(body.legs); ++leg) {
        for (int interval = intervals.start; interval < intervals.end; ++interval) {
            if (stillness[leg].toe[interval] != 0) {
                visit(body.legs[leg], interval);
            }
        }
    }
}

double median_turn(const Body& body, const Stillness& stillness, FrameRange intervals) {
    Signal turns;
    for_each_still_toe(body, stillness, intervals, [&](const LegPath& leg, int interval) {
        turns.push_back(yaw_between(leg.foot(interval), leg.foot(interval + 1)) / body.dt);
    });
    return quantile(std::move(turns), 0.5);
}

}  // namespace

double Ground::mean_speed(FrameRange intervals) const {
    double sum = 0;
    for (int interval = intervals.start; moves() && interval < intervals.end; ++interval) {
        sum += velocity[interval].norm() / intervals.size();
    }
    return sum;
}

Vec3 Ground::mean_direction(FrameRange intervals) const {
    Vec3 sum = Vec3::Zero();
    for (int interval = intervals.start; moves() && interval < intervals.end; ++interval) {
        sum += velocity[interval];
    }
    return unit_or(sum, Vec3::Zero());
}

std::vector<GroundTransform> Ground::transforms(double dt, int origin) const {
    if (!moves()) {
        return {};
    }
    const GroundTransform half{std::cos(turn * dt / 2), std::sin(turn * dt / 2)};
    const GroundTransform whole = half.after(half);
    std::vector<GroundTransform> result(1);
    for (const Vec3& passing : velocity) {
        const GroundTransform step{whole.cosine, whole.sine, centre - whole.turned(centre) + half.turned(passing) * dt};
        result.push_back(result.back().after(step.inverse()));
    }
    const GroundTransform back = result[origin].inverse();
    for (GroundTransform& transform : result) {
        transform = back.after(transform);
    }
    result[origin] = {};
    return result;
}

Ground find_ground(const Body& body, const ContactFeatures& features, MotionMode mode) {
    if (mode == MotionMode::travelling) {
        return {};
    }
    Ground ground{{}, turn_of_ground(body, features)};
    for (const Vec3& position : body.pelvis) {
        ground.centre += horizontal(position) / body.frames();
    }
    const Windows windows = survey(body, features, ground);
    const Vec3 overall = velocity_under(body, features, ground, {0, body.intervals()});
    const double speed = windows.ground_speed;
    const bool keeps_direction = overall.norm() > steadiness * speed;
    const bool steady = speed > slowest_steady_ground && speed > outruns_hips * windows.hip_speed && keeps_direction;
    const bool pinned = speed > slowest_varying_ground && windows.hip_speed < pinned_hips * speed;
    const bool turns = ground.turn != 0 && windows.hip_speed < slowest_steady_ground;
    if (mode == MotionMode::automatic && !turns && !((steady || pinned) && feet_step(body, windows))) {
        return {};
    }
    const auto agrees = [&](const Vec3& velocity) { return (velocity - overall).norm() < (1 - steadiness) * speed; };
    const bool constant = std::ranges::all_of(windows.ground, agrees);
    ground.velocity = tabulate<Vec3>(body.intervals(), [&](int interval) {
        return constant ? overall
                        : spline_at(windows.ground, (interval + 0.5) * count(windows.ground) / body.intervals() - 0.5);
    });
    return ground;
}

Ground fit_ground(const Ground& estimate, const Body& body, const Stillness& stillness, FrameRange intervals,
                  bool cycle) {
    Ground ground = estimate;
    ground.turn = estimate.turn != 0 ? median_turn(body, stillness, intervals) : 0;
    CurveFit<Vec3> fit(body.intervals());
    fit.add_smoothness(varying_smoothing / body.dt, 0);
    Vec3 sum = Vec3::Zero();
    int samples = 0;
    for_each_still_toe(body, stillness, {0, body.intervals()}, [&](const LegPath& leg, int interval) {
        const Vec3 velocity = horizontal(leg.toe[interval + 1] - leg.toe[interval]) / body.dt -
                              turning_velocity(ground, (leg.toe[interval] + leg.toe[interval + 1]) / 2);
        fit.add_value(interval, velocity, 1);
        if (interval >= intervals.start && interval < intervals.end) {
            sum += velocity;
            ++samples;
        }
    });
    if (samples == 0) {
        return estimate;
    }
    ground.velocity = std::move(fit).solve();
    const Vec3 mean = sum / samples;
    // Only what strays within a few steps counts: the strides take up a slower change unseen.
    const double memory = 1 - std::min(body.dt / window_time, 1.0);
    Vec3 stray = Vec3::Zero();
    double furthest = 0;
    for (const Vec3& velocity : ground.velocity) {
        stray = memory * stray + (velocity - mean) * body.dt;
        furthest = std::max(furthest, stray.norm());
    }
    if (furthest < (cycle ? cycle_stray : steady_stray)) {
        ground.velocity.assign(body.intervals(), mean);
    }
    return ground;
}

}  // namespace footplant
