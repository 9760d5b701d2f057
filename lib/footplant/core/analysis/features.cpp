#include "footplant/core/analysis/features.h"

namespace footplant {
namespace {

constexpr double smoothing = 0.011;  ///< s. It hides the jitter of capture at high rates, and leaves 30 fps alone.
constexpr double free_fall = 6;      ///< m/s² downward at which the hips surely fall. They begin to at half of that.
constexpr double steepest_level = 0.1;  ///< m of height that a metre of travel adds to the doubt of being on a level.
constexpr double restless = 15;         ///< m/s² at which a foot looks a good third as likely to be resting.

/// Of the times when the toe is low and the foot is quiet, the heel is down in most.
double flat_heel_of(const LegPath& leg, const FootFeatures& foot, const Flags& held, double dt) {
    const Signal toe = heights_of(leg.toe);
    const Signal lowest = without_peaks(toe, frames_in(stride_time / 2, dt));
    std::vector<Weighted> rises;
    for (int i = 0; i < count(held); i += sparse_stride(dt)) {
        const double unrest =
            square((toe[i] - lowest[i]) / near_floor) +
            (square(foot.toe[i].y()) + (foot.heel[i] - foot.toe[i]).squaredNorm()) / square(resting_speed);
        rises.push_back({leg.foot(i).y(), held[i] != 0 ? 0 : bell(unrest)});
    }
    return quantile(std::move(rises), 0.3);
}

/// A sole is as near to standing as it is at any other time, plus what it has risen and travelled since.
Signal height_over_support(const Path& toe, const Signal& sole, const Signal& floor) {
    const int frames = count(sole);
    Signal heights = tabulate<double>(frames, [&](int i) { return std::max(sole[i] - floor[i], 0.0); });
    const Signal own = heights;
    for (const int direction : {1, -1}) {
        for (int i = direction > 0 ? 0 : frames - 1, anchor = i; i >= 0 && i < frames; i += direction) {
            const double carried = own[anchor] + std::abs(sole[i] - sole[anchor]) +
                                   steepest_level * horizontal(toe[i] - toe[anchor]).norm();
            anchor = own[i] <= carried ? i : anchor;
            heights[i] = std::min(heights[i], carried);
        }
    }
    return tabulate<double>(frames - 1, [&](int i) { return std::max(heights[i], heights[i + 1]); });
}

Signal resting_of(const LegPath& leg, const FootFeatures& foot, const ContactFeatures& features, double dt) {
    const int last = count(foot.toe) - 1;
    const int apart = sparse_stride(dt);
    // In a run a foot sweeps back fastest while it is down, and may be down for a single frame.
    const Signal sweeps =
        tabulate<double>(last + 1, [&](int i) { return -horizontal(foot.toe[i] - features.pelvis[i]).norm(); });
    const Signal fastest = running_minimum(sweeps, apart);
    return tabulate<double>(last + 1, [&](int i) {
        const Vec3& velocity = foot.toe[i];
        // The steadier side counts, or the ends of a short plant would be all there is of it.
        const double change =
            std::min((foot.toe[i + apart <= last ? i + apart : std::max(i - apart, 0)] - velocity).squaredNorm(),
                     (foot.toe[i >= apart ? i - apart : std::min(i + apart, last)] - velocity).squaredNorm());
        const double pitch = (leg.foot(i).y() + leg.foot(i + 1).y()) / 2 - foot.flat_heel;
        const double runs = smoothstep(running_speed, 1.5 * running_speed, features.pelvis[i].norm());
        const double stir =
            square(velocity.y()) + (foot.heel[i] - velocity).squaredNorm() / 4 + runs * square(sweeps[i] - fastest[i]);
        const double unrest = (square(foot.height[i]) + square(pitch / 2)) / square(near_floor) +
                              stir / square(resting_speed) + change / square(restless * apart * dt);
        return features.held[i] != 0 ? 0 : bell(unrest);
    });
}

/// Of a point whose limb lies on the floor: it is low, it does not rise, and its speed is steady.
/// Intervals that are `mute` tell nothing.
Signal lying_of(const Path& velocity, const Clearance& clearance, const Flags& mute, double dt) {
    constexpr double unsteady = 4;  // m/s². A crawl is slow, and so are its swings.
    return tabulate<double>(count(velocity), [&](int i) {
        const FrameRange around = widened({i, i + 1}, sparse_stride(dt), count(velocity));
        const Vec3 change = (velocity[around.end - 1] - velocity[around.start]) / (around.size() * dt);
        const double unrest = square(velocity[i].y() / (resting_speed / 2)) + change.squaredNorm() / square(unsteady);
        return mute[i] != 0 ? 0 : bell(unrest) * (1 - smoothstep(0.6, 1, clearance.share[i]));
    });
}

/// A low toe that stays where it is rests, even on tiptoe, and a foot that moves beside it does not: so in a moonwalk.
void prefer_still_toes(ContactFeatures& features, int apart) {
    Signal still(features.feet.size());
    for (int i = apart; i + apart < count(features.held); ++i) {
        std::ranges::transform(features.feet, still.begin(), [&](const FootFeatures& foot) {
            const double speed = std::max(foot.toe[i - apart].norm(), foot.toe[i + apart].norm());
            return (1 - features.held[i]) * bell(square(foot.height[i] / near_floor) + square(3 * speed / creep_speed));
        });
        for (int leg = 0; leg < count(still); ++leg) {
            double& resting = features.feet[leg].resting[i];
            resting = std::max(still[leg], resting * (1 + still[leg] - std::ranges::max(still)));
        }
    }
}

}  // namespace

Signal out_of_floor(Signal sole, double floor) {
    // One that is mostly under the floor has sunk as a whole.
    const double least = std::min(floor, quantile(sole, 0.4));
    std::ranges::for_each(sole, [&](double& height) { height = std::max(height, least); });
    return sole;
}

Flags held_intervals(const Body& body) {
    Flags held(body.intervals());
    const auto is_held = [&](int i) {
        const auto stays = [&](const Path& path, double speed = exact_speed / 2) {
            return (path[i + 1] - path[i]).norm() < speed * body.dt;
        };
        // A knee that was baked from IK may creep.
        return stays(body.pelvis) && std::ranges::all_of(body.legs, [&](const LegPath& leg) {
                   return stays(leg.toe) && stays(leg.knee, 5 * exact_speed);
               });
    };
    for (const FrameRange run : runs_where(body.intervals(), is_held)) {
        fill(held, run, run.size() > 1 && run.size() < body.intervals());
    }
    return held;
}

Signal falling_of(const Body& body) {
    const Signal hips = blurred(heights_of(body.pelvis), glitch_time / 2 / body.dt);
    return tabulate<double>(body.intervals(), [&](int i) {
        const auto [first, last] = widened({i, i + 1}, 1, body.intervals());
        const double slowing = (hips[first + 1] - hips[first]) - (hips[last] - hips[last - 1]);
        return smoothstep(free_fall / 2, free_fall, slowing / (std::max(last - first - 1, 1) * square(body.dt)));
    });
}

ContactFeatures contact_features(const Body& body, const Posture& posture, const Signal& toe_floors,
                                 const Spread& spread) {
    ContactFeatures features{velocity_of(body.pelvis, body.dt, smoothing), falling_of(body), held_intervals(body)};
    std::ranges::transform(features.pelvis, features.pelvis.begin(), horizontal);
    const Signal clearances = toe_floors.empty() ? toe_clearances(body) : toe_floors;
    features.feet.resize(body.legs.size());
    const auto soles = tabulate<Signal>(count(body.legs), spread, [&](int index) {
        const LegPath& leg = body.legs[index];
        FootFeatures& foot = features.feet[index];
        foot.toe = velocity_of(leg.toe, body.dt, smoothing);
        foot.heel = velocity_of(leg.heel, body.dt, smoothing);
        foot.flat_heel = flat_heel_of(leg, foot, features.held, body.dt);
        const Signal sole = tabulate<double>(body.frames(), [&](int i) {
            // A foot that was on tiptoe all along has no heel to sink: so the heel counts only under a raised toe.
            return std::min(leg.toe[i].y(), leg.heel[i].y() - std::min(foot.flat_heel, leg.foot(i).norm() / 2)) -
                   clearances[index];
        });
        return toe_floors.empty() ? sole : out_of_floor(sole, 0);
    });
    const Signal lowest = tabulate<double>(
        body.frames(), [&](int i) { return least_of_legs(body, [&](int leg) { return soles[leg][i]; }); });
    // The lowest foot stands on something if it is up for longer than a flight. Plants that differ in error make lower,
    // shorter peaks.
    Signal floor = without_peaks(lowest, frames_in(stride_time / 2, body.dt));
    const Signal local = without_peaks(lowest, frames_in(stride_time / 5, body.dt));
    std::ranges::transform(floor, local, floor.begin(),
                           [](double low, double high) { return std::clamp(high, low, low + near_floor); });
    spread_over(count(soles), spread, [&](int leg) {
        FootFeatures& foot = features.feet[leg];
        foot.height = height_over_support(body.legs[leg].toe, soles[leg], floor);
        foot.resting = resting_of(body.legs[leg], foot, features, body.dt);
    });
    prefer_still_toes(features, sparse_stride(body.dt));

    const std::vector<BodyPart> parts = body.parts();
    features.parts.resize(parts.size());
    if (std::ranges::max(posture.is_down) == 0) {
        return features;
    }
    const Flags mute = tabulate<std::uint8_t>(
        body.intervals(), [&](int i) { return features.held[i] + posture.falls[i] != 0 || posture.is_down[i] == 0; });
    for (int leg = 0; leg < count(body.legs); ++leg) {
        FootFeatures& foot = features.feet[leg];
        const Signal lying = lying_of(foot.toe, posture.feet[leg].toe, mute, body.dt);
        for (int i = 0; i < body.intervals(); ++i) {
            foot.resting[i] = posture.lies[leg][i] + posture.falls[i] != 0 ? lying[i] : foot.resting[i];
        }
    }
    for (int part = 0; part < count(parts); ++part) {
        auto& [velocity, resting] = features.parts[part];
        velocity = velocity_of(body.path(parts[part]), body.dt, smoothing);
        resting = lying_of(velocity, posture.parts[part], mute, body.dt);
    }
    return features;
}

}  // namespace footplant
