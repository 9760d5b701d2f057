#include "footplant/contact/tracking.h"

#include <cmath>

#include "footplant/contact/intent.h"
#include "footplant/contact/posture.h"
#include "footplant/contact/support.h"

namespace footplant {
namespace {

/// The speed over the ground, in m/s, under which a point counts as still.
struct SpeedLimit {
    double base;
    double per_body_speed;
    double per_slip;   ///< Times the speed of the slip, which is known only so well.
    double per_noise;  ///< Times the speed that is typical of planted toes in this clip.
};

constexpr SpeedLimit toe_limit{0.3, 0.03, 0.15, 2.8};
constexpr SpeedLimit heel_limit{0.17, 0.01, 0.1, 2.4};
/// What a change of label costs, in seconds of perfect stillness. One edge at 30 fps can pay for two.
constexpr double switch_cost = 0.008;
constexpr double greatest_cost = 4;

// A break in a plant that is this short, in which the point neither lifts nor gets far, is a glitch.
constexpr double longest_glitch = 0.14;
constexpr double glitch_lift = 0.015;
constexpr double glitch_travel = 0.06;

// A body that is off its feet has contacts only where they are beyond doubt.
constexpr double off_feet_speed = 0.05;
constexpr double off_feet_time = 0.25;

// A plant whose median speed is under the first is keyed or cleaned, and ends where it passes the second.
constexpr double exact_speed = 0.002;
constexpr double exact_limit = 0.02;

double planted_noise(const Cues& cues, const Slip& slip) {
    std::vector<Weighted> speeds;
    for (const FootCues& foot : cues.feet) {
        for (int edge = 0; edge < cues.edges(); edge += sparse_stride(cues.dt)) {
            speeds.push_back({(foot.toe[edge] - slip.velocity[edge]).norm(), foot.resting[edge]});
        }
    }
    constexpr double noisiest = 0.25;
    return std::min(quantile(std::move(speeds), 0.5), noisiest);
}

/// Per edge, the square of a point's speed over the ground as a share of its limit.
Signal haste_of(const Path& velocity, const Cues& cues, const Slip& slip, const SpeedLimit& limit, double noise) {
    return tabulate<double>(cues.edges(), [&](int edge) {
        const double body_speed = (cues.pelvis[edge] - slip.velocity[edge]).norm();
        return (velocity[edge] - slip.velocity[edge]).squaredNorm() /
               (square(limit.base + limit.per_body_speed * body_speed + limit.per_slip * slip.velocity[edge].norm()) +
                square(limit.per_noise * noise));
    });
}

/// The cheapest labelling, by Viterbi's algorithm. With two states, only the difference of their costs matters.
Flags decode(const Signal& haste, double dt) {
    Signal excess(haste.size());  // Of the best path that ends still, over the best that ends moving.
    double carried_over = 0;
    for (int edge = 0; edge < count(haste); ++edge) {
        excess[edge] = carried_over + std::min(haste[edge] - 1, greatest_cost) * dt;
        carried_over = std::clamp(excess[edge], -switch_cost, switch_cost);
    }
    Flags still(haste.size());
    double bar = 0;
    for (int edge = count(haste) - 1; edge >= 0; --edge) {
        still[edge] = excess[edge] < bar ? 1 : 0;
        bar = still[edge] != 0 ? switch_cost : -switch_cost;
    }
    return still;
}

void bridge_glitches(Flags& still, const Path& point, const Slip& slip, double dt) {
    const std::vector<FrameRange> runs = runs_of(still);
    for (int i = 1; i < count(runs); ++i) {
        const FrameRange gap{runs[i - 1].end, runs[i].start};
        if (gap.size() * dt > longest_glitch) {
            continue;
        }
        Vec3 travel = point[gap.end] - point[gap.start];
        double lift = 0;
        for (int edge = gap.start; edge < gap.end; ++edge) {
            travel -= slip.velocity[edge] * dt;
            lift = std::max(lift, point[edge].y() - std::max(point[gap.start].y(), point[gap.end].y()));
        }
        fill(still, gap, lift < glitch_lift && travel.norm() < glitch_travel);
    }
}

void doubt_off_feet(Flags& still, const Path& velocity, const Flags& off_feet, double dt) {
    const Flags slow = tabulate<std::uint8_t>(count(still), [&](int edge) {
        return still[edge] != 0 && velocity[edge].squaredNorm() < square(off_feet_speed);
    });
    Flags sure(still.size());
    for (const FrameRange run : runs_of(slow)) {
        fill(sure, run, run.size() * dt >= off_feet_time);
    }
    for (int edge = 0; edge < count(still); ++edge) {
        if (off_feet[edge] != 0) {
            still[edge] = sure[edge];
        }
    }
}

/// Keeps a plant that is already exact from growing, so that cleaning a clip twice is as cleaning it once.
void keep_exact(Flags& still, const Path& point, double dt) {
    const auto slower = [&](int edge, double speed) {
        return level(point[edge + 1] - point[edge]).squaredNorm() < square(speed * dt);
    };
    for (const FrameRange run : runs_of(still)) {
        int exact = 0;
        for (int edge = run.start; edge < run.end; ++edge) {
            exact += slower(edge, exact_speed) ? 1 : 0;
        }
        if (3 * exact < run.size()) {
            continue;
        }
        for (int edge = run.start; edge < run.end && !slower(edge, exact_limit); ++edge) {
            still[edge] = 0;
        }
        for (int edge = run.end - 1; edge >= run.start && !slower(edge, exact_limit); --edge) {
            still[edge] = 0;
        }
    }
}

Plants plants_of(const Flags& still, const Signal& haste) {
    Plants plants;
    for (const FrameRange run : runs_of(still)) {
        double sum = 0;
        for (int edge = run.start; edge < run.end; ++edge) {
            sum += 1 / (1 + haste[edge]);
        }
        plants.push_back({{run.start, run.end + 1}, sum / run.size()});
    }
    return plants;
}

}  // namespace

Contacts track_contacts(const Body& body) {
    const Cues cues = read_cues(body);
    const Slip slip = estimate_slip(cues);
    const double noise = planted_noise(cues, slip);
    const OffFeet off_feet = find_off_feet(body);
    const auto label = [&](int leg, const Signal& haste, const Path& point, const Path& velocity) {
        Flags still = decode(haste, body.dt);
        bridge_glitches(still, point, slip, body.dt);
        doubt_off_feet(still, velocity, off_feet.legs[leg], body.dt);
        return still;
    };

    std::vector<ToeAndHeel<Signal>> haste;
    Stillness stillness;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const FootCues& foot = cues.feet[leg];
        haste.push_back(
            {haste_of(foot.toe, cues, slip, toe_limit, noise), haste_of(foot.heel, cues, slip, heel_limit, noise)});
        stillness.push_back({{label(leg, haste[leg].toe, body.legs[leg].toe, foot.toe),
                              label(leg, haste[leg].heel, body.legs[leg].heel, foot.heel)}});
    }
    release_intended_moves(stillness, body, cues, slip);
    release_unsupported(stillness, body, cues);

    Contacts contacts;
    for (int leg = 0; leg < count(body.legs); ++leg) {
        keep_exact(stillness[leg].toe, body.legs[leg].toe, body.dt);
        keep_exact(stillness[leg].heel, body.legs[leg].heel, body.dt);
        contacts.push_back(
            {plants_of(stillness[leg].toe, haste[leg].toe), plants_of(stillness[leg].heel, haste[leg].heel)});
    }
    return contacts;
}

}  // namespace footplant
