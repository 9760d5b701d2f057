#include "footplant/core/analysis/steps.h"

namespace footplant {
namespace {

Plants steps_of(const Body& body, const LegPath& leg, const FootContacts& foot, double flat, const Path& slip,
                const StepOptions& options) {
    const Flags toe_planted = planted_frames(foot.toe, body.frames());
    const Flags heel_planted = planted_frames(foot.heel, body.frames());
    const int radius = frames_in(1.0 / 120, body.dt);
    const auto touches = [&](int frame, double floor) {
        const FrameRange around = widened({frame, frame}, radius, body.intervals());
        const auto speed = [&](const Path& path) {
            return horizontal((path[around.end] - path[around.start]) / (around.size() * body.dt) - slip[around.start])
                .norm();
        };
        const double limit = options.speed + speed(body.pelvis) / 2;
        return (leg.toe[frame].y() < floor + options.height && speed(leg.toe) < limit) ||
               (leg.heel[frame].y() < floor + flat + options.height && speed(leg.heel) < limit);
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
        if (!steps.empty() && (step.start - taken) * body.dt < options.shortest_swing) {
            steps.back().end = step.end;
        } else {
            steps.push_back({step});
        }
    }
    return steps;
}

}  // namespace

std::vector<Plants> find_steps(const Body& body, const ContactFeatures& features, const Contacts& contacts,
                               const Path& slip, const StepOptions& options) {
    return tabulate<Plants>(count(body.legs), [&](int leg) {
        return steps_of(body, body.legs[leg], contacts[leg], features.feet[leg].flat_heel, slip, options);
    });
}

}  // namespace footplant
