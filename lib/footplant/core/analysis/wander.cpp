#include "footplant/core/analysis/wander.h"

#include "footplant/core/analysis/features.h"
#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double least_shake = 0.003;  ///< m of third difference from frame to frame, over which a root may be shaking.
constexpr double least_float = 0.02;   ///< m/s at which the feet of a body that floats move for much of the time.

/// The horizontal jitter of a root that shakes the whole body, as depth from video does. Empty for none.
Path shake_of(const Body& body) {
    Signal of_feet;
    Signal against_root;
    for (int i = 0; i + 3 < body.frames(); i += sparse_stride(body.dt)) {
        const auto third = [&](const Path& path) {
            return horizontal(path[i + 3] - 3 * (path[i + 2] - path[i + 1]) - path[i]);
        };
        const Path& toe =
            std::ranges::min_element(body.legs, {}, [&](const LegPath& leg) { return leg.toe[i].y(); })->toe;
        if (!third(body.pelvis).isZero(0)) {
            of_feet.push_back(third(toe).norm());
            against_root.push_back((third(toe) - third(body.pelvis)).norm());
        }
    }
    const double roughness = quantile(std::move(of_feet), 0.5);
    if (roughness < least_shake || 3 * quantile(std::move(against_root), 0.5) > 2 * roughness) {
        return {};
    }
    const Path smooth = smoothed(body.pelvis, 0, glitch_time / body.dt);
    return tabulate<Vec3>(body.frames(), [&](int i) { return horizontal(body.pelvis[i] - smooth[i]); });
}

/// The rise that most of the points on the floor share, from the first frame of `intervals` to the last.
double lying_rise(const Body& body, const Posture& posture, FrameRange intervals) {
    Signal rises;
    const auto add = [&](const Path& point, const Clearance& clearance) {
        if (clearance.is_low(intervals.start) && clearance.is_low(intervals.end)) {
            rises.push_back((point[intervals.end] - point[intervals.start]).y() / (intervals.size() * body.dt));
        }
    };
    const std::vector<BodyPart> parts = body.parts();
    for (int part = 0; part < count(parts); ++part) {
        add(body.path(parts[part]), posture.parts[part]);
    }
    for (int leg = 0; leg < count(body.legs); ++leg) {
        add(body.legs[leg].toe, posture.feet[leg].toe);
    }
    return rises.size() < 3 ? 0 : shared_part(quantile(rises, 0.25), quantile(rises, 0.75));
}

/// Per interval, the rise of feet that stand. They keep their places to one another, which dangling feet do not, under
/// hips that neither fall nor are thrown with them.
Signal standing_rise(const Body& body, const Posture& posture) {
    const Signal falling = falling_of(body);
    const int radius = sparse_stride(body.dt);
    return tabulate<double>(body.intervals(), [&](int i) -> double {
        const FrameRange around = widened({i, i + 1}, radius, body.intervals());
        const auto velocity = [&](const Path& path) -> Vec3 {
            return (path[around.end] - path[around.start]) / (around.size() * body.dt);
        };
        if (posture.is_down[i] != 0) {
            return posture.falls[i] != 0 ? 0 : lying_rise(body, posture, around);
        }
        Eigen::AlignedBox3d feet;
        double rise = 0;
        for (const LegPath& leg : body.legs) {
            feet.extend(velocity(leg.heel)).extend(velocity(leg.toe));
            rise += (leg.heel[i + 1] - leg.heel[i]).y() / (count(body.legs) * body.dt);
        }
        const double apart = feet.diagonal().norm() / (resting_speed / 3 + 0.6 * feet.center().norm());
        const double thrown = shared_part(feet.center().y(), velocity(body.pelvis).y()) / fastest_error;
        return rise * (1 - smoothstep(0.5, 1.5, std::max(apart, std::abs(thrown)))) * (1 - falling[i]);
    });
}

}  // namespace

Wander find_wander(const Body& body, const Loop& loop, const Posture& posture, Height height) {
    // The quick sway of a cycle that was made for a game is no jitter.
    Wander wander{height == Height::meant && loop.exists() ? Path() : shake_of(body)};
    if (height == Height::meant) {
        return wander;
    }
    const Signal rise = standing_rise(body, posture);
    const Signal slow = blurred(rise, glitch_time / body.dt);
    // A cycle must close.
    const double net = loop.exists() ? mean_over(rise, loop.own_intervals()) : 0;
    const Signal heights =
        heights_of(integrated(count(rise), body.dt, [&](int i) { return Vec3(0, rise[i] - net, 0); }));
    // It is at one height for most of the time, or else where it began.
    const bool has_usual = !loop.exists() && quantile(heights, 0.75) - quantile(heights, 0.25) < near_floor;
    const double level = has_usual ? quantile(heights, 0.5) : heights[loop.margin];
    const double opening = std::abs(heights[loop.margin] - level);
    const double usual_rise = quantile(count(rise), 0.6, [&](int i) { return std::abs(slow[i]); });
    wander.floats =
        height == Height::unknown || usual_rise > least_float || (opening > near_zero / 2 && opening < near_zero);
    if (!wander.floats) {
        return wander;
    }
    wander.offset.resize(body.frames(), Vec3::Zero());
    for (int i = 0; i < body.frames(); ++i) {
        wander.offset[i].y() = heights[i] - level;
    }
    return wander;
}

}  // namespace footplant
