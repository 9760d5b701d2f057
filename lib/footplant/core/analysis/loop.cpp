#include "footplant/core/analysis/loop.h"

#include <cmath>

namespace footplant {
namespace {

/// No stage reaches further than this in time.
constexpr double unrolled_time = 3;
constexpr int shortest_loop = 4;
// The gap from the last pose to the first, as a share of the step from one frame to the next.
constexpr double repeated_gap = 0.35;
constexpr double continued_gap = 1.5;
constexpr double same_pose = 0.002;
/// How much more sharply than elsewhere the motion may change over a seam.
constexpr double seam_sharpness = 1.5;
/// Less travel than this in a cycle is none.
constexpr double least_travel = 0.03;
/// A cycle that gains this much height climbs stairs.
constexpr double least_climb = 0.1;
constexpr double open_feet = 0.02;
// A clip that ends this near its first pose, with its legs moving as they did and this fast, is meant as a cycle.
constexpr double nearly_closed = 0.04;
constexpr double cycling_speed = 0.2;

/// Compares poses by their leg joints, wherever the body stands.
class Poses {
public:
    Poses(const Body& body, bool climbs) : body_(body), climbs_(climbs) {}

    [[nodiscard]] double distance(int from, int to) const {
        return size([&](const Path& path) -> Vec3 { return point(path, to) - point(path, from); });
    }
    [[nodiscard]] double bend(int before, int frame, int after) const {
        return size([&](const Path& path) -> Vec3 {
            return point(path, before) - 2 * point(path, frame) + point(path, after);
        });
    }
    /// How much the step from frame `to` differs from the step from frame `from`.
    [[nodiscard]] double change_of_step(int from, int to) const {
        return size([&](const Path& path) -> Vec3 {
            return point(path, to + 1) - point(path, to) - point(path, from + 1) + point(path, from);
        });
    }

private:
    [[nodiscard]] Vec3 point(const Path& path, int frame) const {
        return path[frame] - (climbs_ ? body_.pelvis[frame] : horizontal(body_.pelvis[frame]));
    }
    template <typename Difference>
    [[nodiscard]] double size(Difference difference) const {
        double sum = 0;
        for (const LegPath& leg : body_.legs) {
            for (const auto joint : leg_joints) {
                sum += difference(leg.*joint).squaredNorm() / 4;
            }
        }
        return std::sqrt(sum / count(body_.legs));
    }

    const Body& body_;
    bool climbs_;
};

bool continues_smoothly(const Poses& poses, int last) {
    const Signal bends = tabulate<double>(last - 1, [&](int i) { return poses.bend(i, i + 1, i + 2); });
    const double sharpest = seam_sharpness * quantile(bends, 0.95);
    return poses.bend(last - 1, last, 0) < sharpest && poses.bend(last, 0, 1) < sharpest;
}

/// A body that travels while its feet stay as they are to one another drifts or glides. It does not cycle.
bool takes_steps(const Body& body) {
    constexpr double shortest_step = 0.1;
    return std::ranges::any_of(body.legs, [&](const LegPath& leg) {
        const Path apart = tabulate<Vec3>(
            body.frames(), [&](int i) -> Vec3 { return leg.toe[i] - horizontal(body.legs.front().toe[i]); });
        return extent_of(apart, {0, body.frames()}) > shortest_step;
    });
}

Vec3 travel_in_period(const Body& body, const Loop& loop, bool climbs) {
    const Path& pelvis = body.pelvis;
    const int last = body.intervals();
    Vec3 travel = pelvis[last] - pelvis[0];
    if (loop.period == loop.frames) {
        travel += (pelvis[1] - pelvis[0] + pelvis[last] - pelvis[last - 1]) / 2;
    }
    travel = climbs ? travel : horizontal(travel);
    return travel.norm() < least_travel && loop.period == loop.frames ? Vec3::Zero() : travel;
}

/// Whether no toe is further from where the cycle should bring it than its own steps explain.
bool feet_close(const Body& body, const Loop& loop) {
    const int last = body.intervals();
    return std::ranges::all_of(body.legs, [&](const LegPath& leg) {
        const double step = std::max((leg.toe[1] - leg.toe[0]).norm(), (leg.toe[last] - leg.toe[last - 1]).norm());
        const double gap = (leg.toe[0] + loop.travel - leg.toe[last]).norm();
        return gap < open_feet + (loop.period == loop.frames ? continued_gap * step : 0);
    });
}

Plants unrolled(const Plants& plants, const Loop& loop) {
    if (plants.empty()) {
        return {};
    }
    const bool wraps = plants.front().start == 0 && plants.back().end == loop.frames;
    const int cycles = loop.margin / loop.period + 2;
    Plants result;
    for (int cycle = -cycles; cycle <= cycles; ++cycle) {
        const int start = loop.margin + cycle * loop.period;
        for (const Plant& plant : plants) {
            const FrameRange frames = overlap({start + plant.start, start + plant.end}, {0, loop.unrolled_frames()});
            if (frames.size() > 0 && wraps && plant.start == 0 && !result.empty()) {
                result.back().end = frames.end;
            } else if (frames.size() > 0) {
                result.push_back({frames, plant.confidence});
            }
        }
    }
    return result;
}

}  // namespace

Loop find_loop(const Body& body, LoopMode mode) {
    Loop loop{body.frames()};
    if (body.frames() < shortest_loop) {
        return loop;
    }
    const int last = body.intervals();
    const Vec3 net = body.pelvis[last] - body.pelvis[0];
    const bool climbs = std::abs(net.y()) > least_climb && horizontal(net).norm() > std::abs(net.y());
    const Poses poses(body, climbs);
    const double gap = poses.distance(last, 0);
    const double step = (poses.distance(0, 1) + poses.distance(last - 1, last)) / 2;
    const bool repeats = gap < std::max(repeated_gap * step, same_pose);
    loop.ends_as_it_began = repeats && net.norm() < least_travel;
    // A cycle that eases in and out, or holds its first key for a frame, has small steps at its very ends.
    const double inner_step = (poses.distance(0, 2) + poses.distance(last - 2, last)) / 4;
    const bool closes =
        repeats || (gap < continued_gap * std::max(step, inner_step) && continues_smoothly(poses, last));
    const bool found = closes && (horizontal(net).norm() < least_travel || takes_steps(body));
    const bool moves_on = poses.change_of_step(0, last - 1) < 1.5 * step && step > cycling_speed * body.dt;
    loop.is_open = mode == LoopMode::automatic && moves_on && gap < nearly_closed + continued_gap * step;
    if (mode == LoopMode::no || (mode == LoopMode::automatic && !found)) {
        return loop;
    }
    loop.period = repeats ? last : body.frames();
    // Whole cycles where they are short, so that the result does not depend on the phase at which the clip starts.
    const int least_margin = std::max(frames_in(unrolled_time, body.dt), shortest_loop);
    const int cycles = (least_margin + loop.period - 1) / loop.period;
    constexpr int most_cycles = 30;
    loop.margin = loop.period > 2 * least_margin ? least_margin : std::min(cycles, most_cycles) * loop.period;
    loop.travel = travel_in_period(body, loop, climbs);
    loop.is_open = !feet_close(body, loop);
    return loop;
}

Body unrolled(const Body& body, const Loop& loop) {
    const auto repeated = [&](const Path& path, bool travels) {
        return tabulate<Vec3>(loop.unrolled_frames(), [&](int frame) -> Vec3 {
            const int source = loop.source(frame);
            return travels ? Vec3(path[source] + loop.travel_at(frame, source)) : path[source];
        });
    };
    return map_paths(
        body, [&](const Path& path) { return repeated(path, true); },
        [&](const Path& path) { return repeated(path, false); });
}

Contacts unrolled(const Contacts& contacts, const Loop& loop) {
    if (!loop.exists()) {
        return contacts;
    }
    Contacts result;
    for (const FootContacts& foot : contacts) {
        result.push_back({unrolled(foot.toe, loop), unrolled(foot.heel, loop)});
    }
    return result;
}

Contacts rolled_up(const Contacts& contacts, const Loop& loop) {
    Contacts result;
    for (const FootContacts& foot : contacts) {
        result.push_back({plants_within(foot.toe, loop.own()), plants_within(foot.heel, loop.own())});
    }
    return result;
}

}  // namespace footplant
