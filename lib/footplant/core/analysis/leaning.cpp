#include "footplant/core/analysis/leaning.h"

namespace footplant {

Leaning find_leaning(const Body& body, const Support& support, Limbs limbs) {
    // A part gains most if the root takes up the share of the slip that it has itself, and loses past twice that.
    constexpr double most_overshoot = 1.5;
    const int frames = body.frames();
    Leaning leaning{Flags(frames), Flags(frames), Flags(frames), Signal(frames, 1)};
    const auto slip = [&](int i) {
        const Vec3 own = horizontal(support.ground.slip[i]);
        return support.transforms.empty() ? own : support.transforms[i].turned(own);
    };
    const std::vector<BodyPart> parts = body.parts();
    for (int part = 0; part < count(parts); ++part) {
        const Path& point = body.path(parts[part]);
        for (const FrameRange run : runs_of(support.resting[part])) {
            const bool is_braced = support.posture.is_braced(part, parts[part].kind, run);
            const bool rides = limbs == Limbs::legs && parts[part].kind != Part::knee;
            for (int i = run.start; i <= run.end; ++i) {
                leaning.rests[i] = 1;
                leaning.rides[i] |= rides ? 1 : 0;
                leaning.is_braced[i] |= is_braced ? 1 : 0;
            }
            const auto along_slip = [&](auto velocity) {
                return blurred(tabulate<double>(
                                   run.size(), [&](int i) { return velocity(run.start + i).dot(slip(run.start + i)); }),
                               stride_time / 3 / body.dt);
            };
            const Signal own = along_slip([&](int i) -> Vec3 { return (point[i + 1] - point[i]) / body.dt; });
            const Signal whole = along_slip(slip);
            for (int i = 0; i <= run.size() && (rides || is_braced); ++i) {
                const int at = std::min(i, run.size() - 1);
                const double share = most_overshoot * own[at] / (whole[at] + square(exact_speed));
                leaning.share[run.start + i] = std::clamp(share, 0.0, leaning.share[run.start + i]);
            }
        }
    }
    // A root that could sway only between two rests would do so at a jump.
    for (const FrameRange gap : runs_where(frames, [&](int i) { return leaning.rides[i] == 0; })) {
        fill(leaning.rides, gap, gap.size() < frames && gap.size() * body.dt < stride_time / 2);
    }
    if (has_any(support.rests)) {
        leaning.share = lower_envelope(leaning.share, smooth_time / body.dt);
    }
    return leaning;
}

}  // namespace footplant
