#include "footplant/core/analysis/threshold.h"

namespace footplant {
namespace {

/// At 30 Hz a running contact lasts a frame or two, which no vote would keep.
constexpr double voting_rate = 60;

/// The height at which a point of the feet rests: near the lowest that it gets on any of them.
double resting_height(const Body& body, Path LegPath::*point) {
    Signal heights;
    for (const LegPath& leg : body.legs) {
        std::ranges::copy(heights_of(leg.*point), std::back_inserter(heights));
    }
    constexpr double near_lowest = 0.05;
    return quantile(std::move(heights), near_lowest);
}

Plants vote_on(const Path& path, double floor, double dt, const ThresholdOptions& options) {
    // A clip of a few frames a second has no contacts to be found, and must not cost millions of samples.
    constexpr double most_samples_per_frame = 12;
    const double per_frame = std::min(voting_rate * dt, most_samples_per_frame);
    const int size = static_cast<int>(std::lround((count(path) - 1) * per_frame)) + 1;
    const Path samples = tabulate<Vec3>(size, [&](int i) { return spline_at(path, i / per_frame); });
    const Flags planted = tabulate<std::uint8_t>(size, [&](int i) {
        const FrameRange around = widened({i, i + 1}, 1, size);
        const double reach = options.plant_speed * (around.size() - 1) * dt / per_frame;
        return (samples[around.end - 1] - samples[around.start]).norm() < reach &&
               samples[i].y() < floor + options.plant_height;
    });
    const int radius = frames_in(options.vote_window, 1 / voting_rate) / 2;
    const Signal votes = tabulate<double>(count(path), [&](int frame) {
        const int i = static_cast<int>(std::lround(frame * per_frame));
        const FrameRange voters = widened({i, i + 1}, radius, size);
        return static_cast<double>(count_set(planted, voters)) / voters.size();
    });
    Plants plants;
    for (const FrameRange run : runs_where(count(votes), [&](int i) { return votes[i] > 0.5; })) {
        plants.push_back({run, mean_over(votes, run)});
    }
    return plants;
}

}  // namespace

Contacts threshold_contacts(const Body& body, const ThresholdOptions& options) {
    const double toe_floor = resting_height(body, &LegPath::toe);
    const double heel_floor = resting_height(body, &LegPath::heel);
    return tabulate<FootContacts>(count(body.legs), [&](int leg) {
        return FootContacts{vote_on(body.legs[leg].toe, toe_floor, body.dt, options),
                            vote_on(body.legs[leg].heel, heel_floor, body.dt, options)};
    });
}

}  // namespace footplant
