#include "footplant/core/analysis/loop.h"

namespace footplant {
namespace {

constexpr int shortest_loop = 4;
/// No stage reaches further than this in time.
constexpr double unrolled_time = 3;
// The gap from the last pose to the first, as a share of the step from one frame to the next. The second is also how
// much more sharply than elsewhere the motion may change over a seam.
constexpr double repeated_gap = 0.35;
constexpr double continued_gap = 1.5;
constexpr double same_pose = 0.002;
/// Less travel than this in a cycle is none.
constexpr double least_travel = 0.03;
/// A cycle that gains this much height climbs stairs, and feet that part by this much take steps.
constexpr double least_step = 0.1;

/// Compares poses by their leg joints, wherever the body stands.
struct Poses {
    const Body& body;
    bool climbs = false;

    /// The size of a sum of poses, each a frame and its weight.
    [[nodiscard]] double size(std::initializer_list<std::pair<int, double>> poses) const {
        double sum = 0;
        for (const LegPath& leg : body.legs) {
            for (const auto joint : leg_joints) {
                Vec3 point = Vec3::Zero();
                for (const auto& [i, weight] : poses) {
                    point += weight * ((leg.*joint)[i] - (climbs ? body.pelvis[i] : horizontal(body.pelvis[i])));
                }
                sum += point.squaredNorm() / leg_joints.size();
            }
        }
        return std::sqrt(sum / count(body.legs));
    }
    [[nodiscard]] double distance(int from, int to) const { return size({{from, -1}, {to, 1}}); }
    [[nodiscard]] double bend(int before, int at, int after) const { return size({{before, 1}, {at, -2}, {after, 1}}); }
};

bool continues_smoothly(const Poses& poses, int last) {
    const double sharpest =
        continued_gap * quantile(last - 1, 0.95, [&](int i) { return poses.bend(i, i + 1, i + 2); });
    return poses.bend(last - 1, last, 0) < sharpest && poses.bend(last, 0, 1) < sharpest;
}

/// A body that travels while its feet stay as they are to one another drifts or glides. It does not cycle.
bool takes_steps(const Body& body) {
    return std::ranges::any_of(body.legs, [&](const LegPath& leg) {
        const Path apart = tabulate<Vec3>(
            body.frames(), [&](int i) -> Vec3 { return leg.toe[i] - horizontal(body.legs.front().toe[i]); });
        return extent_of(apart, {0, body.frames()}) > least_step;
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
        return gap < near_floor / 2 + (loop.period == loop.frames ? continued_gap * step : 0);
    });
}

}  // namespace

Loop find_loop(const Body& body, LoopMode mode) {
    Loop loop{body.frames()};
    if (body.frames() < shortest_loop) {
        return loop;
    }
    const int last = body.intervals();
    const Vec3 net = body.pelvis[last] - body.pelvis[0];
    const bool climbs = std::abs(net.y()) > least_step && horizontal(net).norm() > std::abs(net.y());
    const Poses poses{body, climbs};
    const double gap = poses.distance(last, 0);
    const double step = (poses.distance(0, 1) + poses.distance(last - 1, last)) / 2;
    const bool repeats = gap < std::max(repeated_gap * step, same_pose);
    loop.ends_as_it_began = repeats && net.norm() < least_travel;
    // A cycle that eases in and out, or holds its first key for a frame, has small steps at its very ends.
    const double inner_step = (poses.distance(0, 2) + poses.distance(last - 2, last)) / 4;
    const bool closes =
        repeats || (gap < continued_gap * std::max(step, inner_step) && continues_smoothly(poses, last));
    const bool found = closes && (horizontal(net).norm() < least_travel || takes_steps(body));
    // A clip that ends near its first pose, with its legs moving as they did, is meant as a cycle.
    const bool moves_on = poses.size({{0, 1}, {1, -1}, {last - 1, -1}, {last, 1}}) < continued_gap * step &&
                          step > 2 * resting_speed / 3 * body.dt;
    loop.is_open = mode == LoopMode::automatic && moves_on && gap < near_floor + continued_gap * step;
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

SharedBody unrolled(const SharedBody& body, const Loop& loop) {
    const auto repeated = [&](double travel) {
        return [&loop, travel](const Path& path) {
            const auto at = [&](int i) -> Vec3 {
                return path[loop.source(i)] + travel * loop.travel_at(i, loop.source(i));
            };
            return tabulate<Vec3>(loop.unrolled_frames(), at);
        };
    };
    return loop.exists() ? std::make_shared<Body>(map_paths(*body, repeated(1), repeated(0))) : body;
}

Plants unrolled(const Plants& plants, const Loop& loop) {
    if (plants.empty() || !loop.exists()) {
        return plants;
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

Contacts unrolled(const Contacts& contacts, const Loop& loop) {
    const auto repeated = [&](int leg) {
        return FootContacts{unrolled(contacts[leg].toe, loop), unrolled(contacts[leg].heel, loop)};
    };
    return tabulate<FootContacts>(count(contacts), repeated);
}

Rests rolled_up(const Rests& rests, const Loop& loop) {
    return tabulate<Plants>(count(rests), [&](int part) {
        return plants_within(unrolled(plants_within(rests[part], loop.own()), loop), loop.own());
    });
}

Contacts rolled_up(const Contacts& contacts, const Loop& loop) {
    return tabulate<FootContacts>(count(contacts), [&](int leg) {
        return FootContacts{plants_within(contacts[leg].toe, loop.own()),
                            plants_within(contacts[leg].heel, loop.own())};
    });
}

}  // namespace footplant
