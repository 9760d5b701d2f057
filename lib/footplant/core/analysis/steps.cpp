#include "footplant/core/analysis/steps.h"

namespace footplant {
namespace {

// A point has left the ground when its shares of this height, in metres, and of this speed add up to one. The speed
// is in m/s, and grows by this share of the body's.
constexpr double touch_height = 0.02;
constexpr double touch_speed = 0.8;
constexpr double per_body_speed = 0.5;
/// At this sum it has surely left.
constexpr double surely_off = 3;

/// How many frames a foot touches the ground from `first` on, in the `direction` of time, `room` at most. Its plant is
/// at the heights of `rest`. Two signs mark the edge, and err apart: both ends of the foot are off the ground, and the
/// heel is at its fastest upward, or downward before the ground brakes it. The edge lies between them, nearer the
/// first.
int frames_of_touch(const Body& body, const LegPath& leg, const Path& slip, ToeAndHeel<double> rest, int first,
                    int direction, int room) {
    const int radius = frames_in(0.025, body.dt);
    double fastest = 0;
    // Of each sign: its last value, which is under one while the foot touches, and for how many frames it has been so.
    std::array<double, 2> signs{};
    std::array<double, 2> lasts{};
    for (int n = 0, frame = first - direction; n <= room && std::ranges::min(signs) < 1; ++n, frame += direction) {
        const FrameRange around = widened({frame, frame}, radius, body.intervals());
        const auto velocity = [&](const Path& path) -> Vec3 {
            return (path[around.end] - path[around.start]) / (around.size() * body.dt) - slip[around.start];
        };
        const auto off = [&](const Path& point, double height) {
            return std::max(point[frame].y() - height, 0.0) / touch_height +
                   horizontal(velocity(point)).norm() /
                       (touch_speed + per_body_speed * horizontal(velocity(body.pelvis)).norm());
        };
        const double least = std::min(off(leg.toe, rest.toe), off(leg.heel, rest.heel));
        const double rise = direction * velocity(leg.heel).y();
        fastest = std::max(fastest, rise);
        const double slowing = fastest < resting_speed / 3 ? 0 : (1 - rise / fastest) / 0.05;
        const std::array now = {least, std::max(least / surely_off, slowing)};
        for (const int i : {0, 1}) {
            if (signs[i] < 1) {
                lasts[i] += n == 0 ? 0 : now[i] < 1 ? 1 : (1 - signs[i]) / (now[i] - signs[i]);
                signs[i] = now[i];
            }
        }
    }
    return static_cast<int>(std::lerp(lasts[0], lasts[1], 0.3));
}

/// A foot that is drawn from one place to the next, at one height all the way, does not leave the ground.
Flags with_drags(const LegPath& leg, Flags planted) {
    const int frames = count(planted);
    for (const FrameRange gap : runs_where(frames, [&](int i) { return planted[i] == 0; })) {
        const auto is_level = [&](const Path& point) {
            const auto [low, high] = std::ranges::minmax(heights_of(slice(point, widened(gap, 1, frames))));
            return high - low < touch_height / 4;
        };
        fill(planted, gap, gap.size() < frames && is_level(leg.toe));
    }
    return planted;
}

}  // namespace

Plants find_steps(const Body& body, int leg, const FootContacts& contacts, double flat_heel, const Path& slip) {
    const LegPath& path = body.legs[leg];
    const Flags on_toe = planted_frames(contacts.toe, body.frames());
    const std::vector<FrameRange> stances = runs_of(with_drags(path, planted_frames(contacts, body.frames())));
    Plants steps;
    for (int n = 0; n < count(stances); ++n) {
        FrameRange step = stances[n];
        const int part = std::min(step.size(), frames_in(stride_time / 3, body.dt));
        const auto rest_from = [&](int first) {
            const double toe = quantile(part, 0.5, [&](int i) {
                return on_toe[first + i] != 0 ? path.toe[first + i].y() : path.heel[first + i].y() - flat_heel;
            });
            return ToeAndHeel<double>{toe, toe + flat_heel};
        };
        const int taken = steps.empty() ? 0 : steps.back().end;
        const int next = n + 1 < count(stances) ? stances[n + 1].start : body.frames();
        step = {step.start -
                    frames_of_touch(body, path, slip, rest_from(step.start), step.start - 1, -1, step.start - taken),
                step.end + frames_of_touch(body, path, slip, rest_from(step.end - part), step.end, 1, next - step.end)};
        if (!steps.empty() && (step.start - taken) * body.dt < glitch_time) {
            steps.back().end = step.end;
        } else {
            steps.push_back({step});
        }
    }
    return steps;
}

}  // namespace footplant
