#include "footplant/core/analysis/tracking.h"

#include <cmath>
#include <optional>

#include "footplant/core/analysis/label_filters.h"

namespace footplant {
namespace {

/// The speed over the ground, in m/s, under which a point counts as still.
struct SpeedLimit {
    double base;
    double per_body_speed;
    double per_slip;   ///< Times the speed of the slip, which is known only so well.
    double per_noise;  ///< Times how much faster than usual the planted toes of this clip are.
};

constexpr SpeedLimit toe_limit{0.285, 0.01, 0.15, 3.6};
constexpr SpeedLimit heel_limit{0.16, 0.01, 0.1, 3.2};
/// The median speed of planted toes in good capture, which the limits allow for.
constexpr double usual_noise = 0.035;
/// What a change of label costs, in seconds of perfect stillness. One interval at 30 fps can pay for two.
constexpr double switch_cost = 0.008;
constexpr double greatest_cost = 4;

/// With more of a share than this the root is at the wrong speed, and a foot is exact only while the body stands.
constexpr double right_speed = 0.06;

// No biped takes strides this long in a cycle this slow, with its feet off the ground for so much of it.
constexpr double long_stride = 1.2;
constexpr double slowest_cycle = 2.4;
constexpr double most_stance = 0.72;
/// Nor does any step this quickly.
constexpr double quickest_cycle = 0.3;
constexpr double usual_cycle = 1;
constexpr double least_step = 0.5;

double planted_noise(const ContactFeatures& features, const Slip& slip) {
    std::vector<Weighted> speeds;
    for (const FootFeatures& foot : features.feet) {
        for (int interval = 0; interval < features.intervals(); interval += sparse_stride(features.dt)) {
            speeds.push_back({(foot.toe[interval] - slip.velocity[interval]).norm(), foot.resting[interval]});
        }
    }
    constexpr double noisiest = 0.16;
    return std::clamp(quantile(std::move(speeds), 0.5) - usual_noise, 0.0, noisiest);
}

/// Per interval, the square of a point's speed over the ground as a share of its limit.
Signal squared_speed_ratios(const Path& velocity, const ContactFeatures& features, const Slip& slip,
                            const SpeedLimit& limit, double noise) {
    return tabulate<double>(features.intervals(), [&](int interval) {
        const double body_speed = (features.pelvis[interval] - slip.velocity[interval]).norm();
        return (velocity[interval] - slip.velocity[interval]).squaredNorm() /
               (square(limit.base + limit.per_body_speed * body_speed +
                       limit.per_slip * slip.velocity[interval].norm()) +
                square(limit.per_noise * noise));
    });
}

/// The cheapest labelling, by Viterbi's algorithm. With two states, only the difference of their costs matters.
Flags decode(const Signal& speed_ratios, double dt) {
    Signal excess(speed_ratios.size());  // Of the best path that ends still, over the best that ends moving.
    double running = 0;
    for (int interval = 0; interval < count(speed_ratios); ++interval) {
        excess[interval] = running + std::min(speed_ratios[interval] - 1, greatest_cost) * dt;
        running = std::clamp(excess[interval], -switch_cost, switch_cost);
    }
    Flags still(speed_ratios.size());
    double bar = 0;
    for (int interval = count(speed_ratios) - 1; interval >= 0; --interval) {
        still[interval] = excess[interval] < bar ? 1 : 0;
        bar = still[interval] != 0 ? switch_cost : -switch_cost;
    }
    return still;
}

Plants plants_of(const Flags& still, const Signal& speed_ratios) {
    Plants plants;
    for (const FrameRange run : runs_of(still)) {
        double sum = 0;
        for (int interval = run.start; interval < run.end; ++interval) {
            sum += 1 / (1 + speed_ratios[interval]);
        }
        Plant plant{{run.start, run.end + 1}, sum / run.size()};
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

Contacts track(const Body& body, const ContactFeatures& features, const OffFeet& off_feet, bool cycle) {
    const Slip slip = estimate_slip(features);
    const double noise = planted_noise(features, slip);

    std::vector<ToeAndHeel<Signal>> speed_ratios;
    Stillness stillness;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const FootFeatures& foot = features.feet[leg];
        const LegPath& path = body.legs[leg];
        speed_ratios.push_back({squared_speed_ratios(foot.toe, features, slip, toe_limit, noise),
                                squared_speed_ratios(foot.heel, features, slip, heel_limit, noise)});
        FootStillness still{{decode(speed_ratios[leg].toe, body.dt), decode(speed_ratios[leg].heel, body.dt)}};
        trim_fast_ends(still.toe, foot.toe, slip);
        trim_fast_ends(still.heel, foot.heel, slip);
        add_footfalls(still.toe, path.toe, foot.toe, features, slip, cycle);
        const auto mend = [&](Flags& labels, const Path& point, const Path& velocity) {
            bridge_glitches(labels, point, slip, body.dt);
            sharpen_ends(labels, velocity);
            doubt_off_feet(labels, point, velocity, off_feet.legs[leg], body.dt);
        };
        mend(still.toe, path.toe, foot.toe);
        mend(still.heel, path.heel, foot.heel);
        stillness.push_back(std::move(still));
    }
    release_intended_moves(stillness, body, features, slip);
    release_unsupported(stillness, body, features);

    // If any foot of a cycle steps, they all do, however loosely they are keyed.
    const bool has_stances = std::ranges::any_of(stillness, [](const auto& foot) { return !foot.stances().empty(); });
    Contacts contacts;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        if (cycle && count_set(stillness[leg].toe, {0, body.intervals()}) == 0 && has_stances) {
            add_footfalls(stillness[leg].toe, body.legs[leg].toe, features.feet[leg].toe, features, slip, cycle);
        }
        if (std::abs(slip.share) < right_speed) {
            keep_exact(stillness[leg], body.legs[leg], features.feet[leg].resting, body.dt);
        }
        contacts.push_back({plants_of(stillness[leg].toe, speed_ratios[leg].toe),
                            plants_of(stillness[leg].heel, speed_ratios[leg].heel)});
    }
    return contacts;
}

}  // namespace

Contacts track_contacts(const Body& body, const ContactFeatures& features, const OffFeet& off_feet, bool cycle,
                        bool doubts_rate) {
    Contacts contacts = track(body, features, off_feet, cycle);
    if (const double slowness = implausible_slowness(body, contacts); doubts_rate && slowness > 1) {
        Body quickened = body;
        quickened.dt /= slowness;
        return track(quickened, contact_features(quickened), find_off_feet(quickened), cycle);
    }
    return contacts;
}

double implausible_slowness(const Body& body, const Contacts& contacts) {
    Signal cycles;
    Signal strides;
    Signal stances;
    for (int leg = 0; leg < count(contacts); ++leg) {
        const Path& toe = body.legs[leg].toe;
        std::optional<FrameRange> stance;
        for (const Plant& plant : contacts[leg].toe) {
            if (stance && (toe[plant.start] - toe[stance->end - 1]).norm() < least_step) {
                stance->end = plant.end;
                continue;
            }
            if (stance) {
                cycles.push_back((plant.start - stance->start) * body.dt);
                strides.push_back(horizontal(body.pelvis[plant.start] - body.pelvis[stance->start]).norm());
                stances.push_back(stance->size() * body.dt / cycles.back());
            }
            stance = plant;
        }
    }
    constexpr double most = 0.6;
    const double cycle = quantile(cycles, most);
    const bool strides_out = contacts.size() == 2 && cycles.size() > 1 && quantile(strides, most) > long_stride;
    const bool too_slow = cycle > slowest_cycle && quantile(stances, most) < most_stance;
    return strides_out && (too_slow || cycle < quickest_cycle) ? cycle / usual_cycle : 1;
}

}  // namespace footplant
