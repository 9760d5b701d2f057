#include "footplant/core/analysis/steps.h"

namespace footplant {
namespace {

// A point touches while it is this near its planted height, and slower over the ground than a base plus a share of
// the body's speed.
constexpr double touching_height = 0.03;
constexpr double touching_speed = 0.5;
constexpr double per_body_speed = 0.5;
/// No foot leaves the ground and comes back in less.
constexpr double shortest_swing = 0.07;

Plants steps_of(const Body& body, const LegPath& leg, const FootContacts& foot, const Path& slip) {
    const Flags toe_planted = planted_frames(foot.toe, body.frames());
    const Flags heel_planted = planted_frames(foot.heel, body.frames());
    Signal rises;
    for (int frame = 0; frame < body.frames(); ++frame) {
        if (toe_planted[frame] != 0) {
            rises.push_back(leg.foot(frame).y());
        }
    }
    const double flat = quantile(std::move(rises), 0.25);
    const int radius = frames_in(1.0 / 120, body.dt);
    const auto touches = [&](int frame, double floor) {
        const FrameRange around = widened({frame, frame}, radius, body.intervals());
        const auto speed = [&](const Path& path) {
            return horizontal((path[around.end] - path[around.start]) / (around.size() * body.dt) - slip[around.start])
                .norm();
        };
        const double limit = touching_speed + per_body_speed * speed(body.pelvis);
        return (leg.toe[frame].y() < floor + touching_height && speed(leg.toe) < limit) ||
               (leg.heel[frame].y() < floor + flat + touching_height && speed(leg.heel) < limit);
    };

    const Flags planted = tabulate<std::uint8_t>(
        body.frames(), [&](int frame) { return toe_planted[frame] != 0 || heel_planted[frame] != 0; });
    Plants steps;
    for (FrameRange step : runs_of(planted)) {
        const auto floor_over = [&](FrameRange frames) {
            return quantile(tabulate<double>(frames.size(),
                                             [&](int i) {
                                                 const int frame = frames.start + i;
                                                 return toe_planted[frame] != 0 ? leg.toe[frame].y()
                                                                                : leg.heel[frame].y() - flat;
                                             }),
                            0.5);
        };
        const int part = std::min(step.size(), frames_in(1.0 / 3, body.dt));
        const double first_floor = floor_over({step.start, step.start + part});
        const double last_floor = floor_over({step.end - part, step.end});
        const int taken = steps.empty() ? 0 : steps.back().end;
        while (step.start > taken && touches(step.start - 1, first_floor)) {
            --step.start;
        }
        while (step.end < body.frames() && planted[step.end] == 0 && touches(step.end, last_floor)) {
            ++step.end;
        }
        if (!steps.empty() && (step.start - taken) * body.dt < shortest_swing) {
            steps.back().end = step.end;
        } else {
            steps.push_back({step});
        }
    }
    return steps;
}

}  // namespace

std::vector<Plants> find_steps(const Body& body, const Contacts& contacts, const Path& slip) {
    return tabulate<Plants>(count(body.legs),
                            [&](int leg) { return steps_of(body, body.legs[leg], contacts[leg], slip); });
}

}  // namespace footplant
