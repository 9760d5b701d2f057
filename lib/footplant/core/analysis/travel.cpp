#include "footplant/core/analysis/travel.h"

namespace footplant {
namespace {

/// Hips that range further than this travel. So do those of a loop that end this far from where they began.
constexpr double stationary_range = 0.6;
constexpr double stationary_cycle = 0.15;
/// Hips that range further than this about a steady path start, stop or turn.
constexpr double steady_range = 0.6;
/// Seconds over which the sway of a stride evens out.
constexpr double sway_sigma = 0.3;

}  // namespace

Travel travel_of(const Body& body, const Loop& loop) {
    const int frames = body.frames();
    const Path hips = tabulate<Vec3>(frames, [&](int i) { return horizontal(body.pelvis[i]); });
    if (extent_of(hips, {0, frames}) <= stationary_range && loop.travel.norm() <= stationary_cycle) {
        return {};
    }
    const Vec3 step =
        loop.exists() ? Vec3(horizontal(loop.travel) / loop.period) : Vec3((hips.back() - hips.front()) / (frames - 1));
    Travel travel{tabulate<Vec3>(frames, [&](int i) -> Vec3 { return hips.front() + i * step; })};
    const Path sway = tabulate<Vec3>(frames, [&](int i) -> Vec3 { return hips[i] - travel.path[i]; });
    travel.is_steady = extent_of(sway, {0, frames}) <= steady_range;
    for (int axis = 0; axis < 3 && !travel.is_steady; axis += 2) {
        const Signal slow =
            blurred(tabulate<double>(frames, [&](int i) { return sway[i][axis]; }), sway_sigma / body.dt);
        for (int i = 0; i < frames; ++i) {
            travel.path[i][axis] += slow[i] - std::lerp(slow.front(), slow.back(), i / (frames - 1.0));
        }
    }
    for (int i = 0; i + 1 < frames; ++i) {
        travel.speed += ground_speed(travel.path, i, body.dt) / (frames - 1);
    }
    return travel;
}

}  // namespace footplant
