#include "footplant/core/analysis/root_path.h"

namespace footplant {
namespace {

/// In a stance of about this many seconds the root begins to give way to the limbs,
constexpr double long_stance = 2;
/// until it keeps this share of its firmness.
constexpr double least_firmness = 0.1;
// A stance of over so many seconds that drifts by over so many metres is followed outright.
constexpr double drifting_stance = 5;
constexpr double least_drift = 0.3;
/// In seconds, over which following begins and ends.
constexpr double drift_blend = 0.15;

/// The path of a point that starts at zero and has `velocity(interval)` over `intervals`.
template <typename Velocity>
Path integrated(FrameRange intervals, double dt, Velocity velocity) {
    Path path(1, Vec3::Zero());
    for (int i = intervals.start; i < intervals.end; ++i) {
        path.emplace_back(path.back() + dt * velocity(i));
    }
    return path;
}

Path slip_over_still_ground(const SegmentAnalysis& segment) {
    Path slip = segment.ground.slip;
    for (int i = 0; i < count(segment.transforms) - 1; ++i) {
        slip[i] = segment.transforms[i].turned(slip[i]);
    }
    return slip;
}

/// Per interval, the share of the slip that is the drift of long `stances`. None if the body is not free.
Signal drift_shares(const SegmentAnalysis& segment, const std::vector<FrameRange>& stances) {
    const double dt = segment.body->dt;
    const bool is_free = !segment.loop.exists() && !segment.pinned.keeps_path && runs_of(segment.pinned.pelvis).empty();
    Signal shares(segment.ground.slip.size());
    for (const FrameRange stance : stances) {
        if (is_free && stance.size() * dt > drifting_stance &&
            extent_of(integrated(stance, dt, [&](int i) { return segment.ground.slip[i]; }), {0, stance.size() + 1}) >
                least_drift) {
            std::fill(shares.begin() + stance.start, shares.begin() + stance.end, 1);
        }
    }
    return std::ranges::max(shares) > 0 ? blurred(shares, drift_blend / dt) : shares;
}

}  // namespace

std::vector<GroundTransform> following_moves(const SegmentAnalysis& segment, double share) {
    Path slip = segment.root_follows ? slip_over_still_ground(segment) : Path();
    std::ranges::for_each(slip, [&](Vec3& velocity) { velocity *= share; });
    return Ground{slip}.transforms(segment.body->dt, segment.loop.margin);
}

Path slip_left(const SegmentAnalysis& segment) {
    return segment.root_follows ? Path(segment.ground.slip.size(), Vec3::Zero()) : slip_over_still_ground(segment);
}

RootPath root_path(const SegmentAnalysis& segment, const Effort& effort) {
    const int frames = segment.loop.unrolled_frames();
    const double dt = segment.body->dt;
    std::vector<FrameRange> stances;
    for (const FootStillness& foot : stillness_of(unrolled(segment.contacts, segment.loop), frames)) {
        std::ranges::copy(foot.stances(), std::back_inserter(stances));
    }
    RootPath root{.firmness = Signal(frames, 1)};
    for (const FrameRange stance : stances) {
        const double firmness = 1 / (1 + square(square(stance.size() * dt / long_stance)));
        for (int frame = stance.start; frame <= stance.end; ++frame) {
            root.firmness[frame] = std::clamp(firmness, least_firmness, root.firmness[frame]);
        }
    }
    const Signal drift = drift_shares(segment, stances);
    const auto against_slip = [&](int i) -> Vec3 {
        return (segment.root_follows ? 0 : -effort.at(i)) * segment.ground.slip[i];
    };
    root.leaning = integrated({0, frames - 1}, dt,
                              [&](int i) -> Vec3 { return (1 - drift[i]) * (1 - root.firmness[i]) * against_slip(i); });
    root.target = integrated({0, frames - 1}, dt, [&](int i) -> Vec3 { return drift[i] * against_slip(i); });
    // About its mean place, from which the body moves least.
    const Vec3 mean = sum_over(root.target, {0, frames}) / frames;
    std::ranges::for_each(root.target, [&](Vec3& shift) { shift -= mean; });
    if (!segment.shake.empty() && !segment.pinned.keeps_path) {
        const Signal free =
            lower_envelope(tabulate<double>(frames, [&](int i) { return 1 - segment.pinned.pelvis[i]; }), 1);
        for (int i = 0; i < frames; ++i) {
            root.target[i] -= effort.at(i) * free[i] * segment.shake[i];
        }
    }
    return root;
}

}  // namespace footplant
