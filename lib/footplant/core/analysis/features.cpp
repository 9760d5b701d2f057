#include "footplant/core/analysis/features.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

Flags held_intervals(const Body& body, const FeatureOptions& options) {
    Flags held(body.intervals());
    const auto is_held = [&](int i) {
        const auto stays = [&](const Path& path) {
            return (path[i + 1] - path[i]).norm() < options.held_speed * body.dt;
        };
        return stays(body.pelvis) &&
               std::ranges::all_of(body.legs, [&](const LegPath& leg) { return stays(leg.toe) && stays(leg.knee); });
    };
    for (const FrameRange run : runs_where(body.intervals(), is_held)) {
        fill(held, run, run.size() > 1 && run.size() < body.intervals());
    }
    return held;
}

/// Of the times when the toe is low and the foot is quiet, the heel is down in most.
double flat_heel_of(const LegPath& leg, const FootFeatures& foot, const Flags& held, double dt,
                    const FeatureOptions& options) {
    const Signal toe = heights_of(leg.toe);
    const Signal lowest = without_peaks(toe, frames_in(options.longest_flight / 2, dt));
    std::vector<Weighted> rises;
    for (int i = 0; i < count(held); i += sparse_stride(dt)) {
        const double unrest =
            square((toe[i] - lowest[i]) / options.height) +
            (square(foot.toe[i].y()) + (foot.heel[i] - foot.toe[i]).squaredNorm()) / square(options.rise);
        rises.push_back({leg.foot(i).y(), held[i] != 0 ? 0 : bell(unrest)});
    }
    return quantile(std::move(rises), 0.3);
}

/// A sole is as near to standing as it is at any other time, plus what it has risen and travelled since.
Signal height_over_support(const Path& toe, const Signal& sole, const Signal& floor, const FeatureOptions& options) {
    const int frames = count(sole);
    Signal heights = tabulate<double>(frames, [&](int i) { return std::max(sole[i] - floor[i], 0.0); });
    const Signal own = heights;
    for (const int direction : {1, -1}) {
        for (int i = direction > 0 ? 0 : frames - 1, anchor = i; i >= 0 && i < frames; i += direction) {
            const double carried = own[anchor] + std::abs(sole[i] - sole[anchor]) +
                                   options.steepest_level * horizontal(toe[i] - toe[anchor]).norm();
            anchor = own[i] <= carried ? i : anchor;
            heights[i] = std::min(heights[i], carried);
        }
    }
    return tabulate<double>(frames - 1, [&](int i) { return std::max(heights[i], heights[i + 1]); });
}

Signal resting_of(const LegPath& leg, const FootFeatures& foot, const ContactFeatures& features,
                  const FeatureOptions& options) {
    const Flags& held = features.held;
    const double dt = features.dt;
    const int last = count(held) - 1;
    const int apart = sparse_stride(dt);
    // In a run a foot sweeps back fastest while it is down, and may be down for a single frame.
    const Signal sweeps =
        tabulate<double>(count(held), [&](int i) { return -horizontal(foot.toe[i] - features.pelvis[i]).norm(); });
    const Signal fastest = running_minimum(sweeps, apart);
    return tabulate<double>(count(held), [&](int i) {
        const Vec3& velocity = foot.toe[i];
        // The steadier side counts, or the ends of a short plant would be all there is of it.
        const double change =
            std::min((foot.toe[i + apart <= last ? i + apart : std::max(i - apart, 0)] - velocity).squaredNorm(),
                     (foot.toe[i >= apart ? i - apart : std::min(i + apart, last)] - velocity).squaredNorm());
        const double pitch = (leg.foot(i).y() + leg.foot(i + 1).y()) / 2 - foot.flat_heel;
        const double unrest =
            (square(foot.height[i]) + square(pitch / 2)) / square(options.height) +
            (square(velocity.y()) + (foot.heel[i] - velocity).squaredNorm() / 4) / square(options.rise) +
            change / square(options.acceleration * apart * dt) +
            square((sweeps[i] - fastest[i]) / options.rise) *
                smoothstep(options.sweep, 1.5 * options.sweep, features.pelvis[i].norm());
        return held[i] != 0 ? 0 : bell(unrest);
    });
}

/// A low toe that stays where it is rests, even on tiptoe, and a foot that moves beside it does not: so in a moonwalk.
void prefer_still_toes(ContactFeatures& features, const FeatureOptions& options) {
    const int apart = sparse_stride(features.dt);
    Signal still(features.feet.size());
    for (int i = apart; i + apart < features.intervals(); ++i) {
        std::ranges::transform(features.feet, still.begin(), [&](const FootFeatures& foot) {
            const double speed = std::max(foot.toe[i - apart].norm(), foot.toe[i + apart].norm());
            return features.held[i] != 0
                       ? 0
                       : bell(square(foot.height[i] / options.height) + square(speed / options.still_speed));
        });
        for (int leg = 0; leg < count(still); ++leg) {
            double& resting = features.feet[leg].resting[i];
            resting = std::max(still[leg], resting * (1 + still[leg] - std::ranges::max(still)));
        }
    }
}

}  // namespace

ContactFeatures contact_features(const Body& body, bool is_given, const Spread& spread, const FeatureOptions& options) {
    ContactFeatures features{body.dt, velocity_of(body.pelvis, body.dt, options.smoothing),
                             held_intervals(body, options)};
    std::ranges::transform(features.pelvis, features.pelvis.begin(), horizontal);
    const Signal clearances = toe_clearances(body);
    features.feet.resize(body.legs.size());
    const auto soles = tabulate<Signal>(count(body.legs), spread, [&](int index) {
        const LegPath& leg = body.legs[index];
        FootFeatures& foot = features.feet[index];
        foot.toe = velocity_of(leg.toe, body.dt, options.smoothing);
        foot.heel = velocity_of(leg.heel, body.dt, options.smoothing);
        foot.flat_heel = flat_heel_of(leg, foot, features.held, body.dt, options);
        return tabulate<double>(body.frames(), [&](int i) {
            // A foot that was on tiptoe all along has no heel to sink: so the heel counts only under a raised toe.
            return std::min(leg.toe[i].y(), leg.heel[i].y() - std::min(foot.flat_heel, leg.foot(i).norm() / 2)) -
                   clearances[index];
        });
    });
    const Signal lowest = tabulate<double>(body.frames(), [&](int i) {
        return (*std::ranges::min_element(soles, {}, [&](const Signal& sole) { return sole[i]; }))[i];
    });
    const int radius = frames_in(options.longest_flight / 2, body.dt);
    Signal floor = without_peaks(lowest, radius);
    const Signal hips = heights_of(body.pelvis);
    const Signal level_hips = is_given ? without_peaks(hips, radius) : Signal();
    for (int i = 0; i < count(level_hips); ++i) {
        floor[i] = std::max(floor[i], lowest[i] - (hips[i] - level_hips[i]));
    }
    features.ground_rise = tabulate<double>(body.intervals(), [&](int i) {
        const double rise = floor[i + 1] - floor[i];
        const double of_hips = hips[i + 1] - hips[i];
        const bool is_error =
            4 * std::abs(of_hips - rise) < std::abs(rise) || (is_given && 2 * std::abs(of_hips) < std::abs(rise));
        return is_error ? std::clamp(rise / body.dt, -options.rise, options.rise) : 0;
    });
    const Signal local = without_peaks(lowest, frames_in(options.running_flight / 2, body.dt));
    for (int i = 0; i < body.frames(); ++i) {
        floor[i] = std::clamp(local[i], floor[i], floor[i] + options.unevenness);
    }
    spread_over(count(soles), spread, [&](int leg) {
        FootFeatures& foot = features.feet[leg];
        foot.height = height_over_support(body.legs[leg].toe, soles[leg], floor, options);
        foot.resting = resting_of(body.legs[leg], foot, features, options);
    });
    prefer_still_toes(features, options);
    return features;
}

Path root_shake(const Body& body, const FeatureOptions& options) {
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
    if (roughness < options.least_shake || 3 * quantile(std::move(against_root), 0.5) > 2 * roughness) {
        return {};
    }
    CurveFit<Vec3> fit(body.frames());
    fit.add_smoothness(0, options.shake_time / body.dt);
    for (int i = 0; i < body.frames(); ++i) {
        fit.add_value(i, body.pelvis[i], 1);
    }
    const Path smooth = std::move(fit).solve();
    return tabulate<Vec3>(body.frames(), [&](int i) { return horizontal(body.pelvis[i] - smooth[i]); });
}

}  // namespace footplant
