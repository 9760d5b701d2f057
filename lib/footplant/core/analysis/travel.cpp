#include "footplant/core/analysis/travel.h"

namespace footplant {
namespace {

/// Hips that range further than this travel. If they do so about a steady path, they start, stop or turn.
constexpr double stationary_range = 0.6;
/// A loop travels if it ends this far from where it began.
constexpr double stationary_cycle = 0.15;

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
    travel.is_steady = extent_of(sway, {0, frames}) <= stationary_range;
    const Path slow = travel.is_steady ? Path() : blurred(sway, 0.3 * stride_time / body.dt);
    for (int i = 0; i < count(slow); ++i) {
        travel.path[i] += slow[i] - slow.front() - (slow.back() - slow.front()) * i / (frames - 1);
    }
    for (int i = 0; i + 1 < frames; ++i) {
        travel.speed += ground_speed(travel.path, i, body.dt) / (frames - 1);
    }
    return travel;
}

}  // namespace footplant
