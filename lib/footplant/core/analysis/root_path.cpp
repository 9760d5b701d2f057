#include "footplant/core/analysis/root_path.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

/// In a stance of about this many seconds the root begins to give way to the limbs,
constexpr double long_stance = 2;
/// until it keeps this share of its firmness.
constexpr double least_firmness = 0.1;
/// It keeps this much in a body that is down on the floor.
constexpr double down_firmness = 0.4;
/// Of the speed of such a body, what the joints that it rests on may have by rolling.
constexpr double rolling_share = 0.4;
/// The firmness with which it keeps a hand at its rail.
constexpr double braced_firmness = 20;

/// `share_at(interval)` of it.
template <typename Share>
Path slip_over_still_ground(const SegmentAnalysis& segment, Share share_at) {
    return tabulate<Vec3>(count(segment.ground.slip), [&](int i) {
        const Vec3 slip = share_at(i) * horizontal(segment.ground.slip[i]);
        return segment.transforms.empty() ? slip : segment.transforms[i].turned(slip);
    });
}

/// The shift of the root against `shares` of the slip, as far as it closes a cycle and is zero where the pelvis is
/// pinned. With no pin it is about its mean place, from which the body moves least.
Path shift_against(const SegmentAnalysis& segment, const Signal& shares) {
    const Loop& loop = segment.loop;
    const Flags& pinned = segment.pinned.pelvis;
    // Where the root cannot sway, no solver smooths its path.
    const Path smooth = has_any(segment.rests) ? blurred(segment.ground.slip, smooth_time / segment.body->dt) : Path();
    const Path steps = tabulate<Vec3>(count(pinned) - 1, [&](int i) -> Vec3 {
        return -shares[i] * segment.body->dt *
               horizontal(segment.leaning.rides[i] != 0 ? smooth[i] : segment.ground.slip[i]);
    });
    const Vec3 net = loop.exists() ? Vec3(sum_over(steps, loop.own_intervals()) / loop.period) : Vec3::Zero();
    CurveFit<Vec3> fit(count(pinned));
    for (int i = 0; i < count(pinned); ++i) {
        fit.add_value(i, Vec3::Zero(), pinned[i] != 0 ? 1e9 : 0);
        if (i > 0) {
            fit.add_difference(i - 1, steps[i - 1] - net, 1e3);
        }
    }
    return std::move(fit).solve();
}

/// A knee or an elbow can take no longer stride, and a seat or a hand on a rail takes none. So there the root has the
/// `shares` of the slip that is more than their rolling accounts for.
void lean(Signal& firmness, Signal& shares, const SegmentAnalysis& segment) {
    const Leaning& leaning = segment.leaning;
    const double dt = segment.body->dt;
    const Path drift = blurred(segment.ground.slip, stride_time / 4 / dt);
    const Path hips = velocity_of(over_still_ground(segment)->pelvis, dt, stride_time / 4);
    for (int i = 0; i < count(shares); ++i) {
        const int at = std::min(i, count(drift) - 1);
        // They roll forward as the body moves over them.
        const double rolling = std::min(rolling_share * horizontal(hips[at] - drift[at]).norm(), creep_speed);
        if (leaning.is_braced[i] != 0) {
            firmness[i] = braced_firmness;
            shares[i] = 1;
        } else if (leaning.rests[i] != 0 && segment.posture.is_down[i] != 0) {
            firmness[i] = std::min(firmness[i], down_firmness);
            // Arms that are posed take up the rest. Otherwise a plain drift must go whole.
            const double ratio = horizontal(drift[at]).norm() / (rolling + 1e-9);
            shares[i] = segment.limbs == Limbs::all ? 1 - 1 / std::max(ratio, 1.0) : smoothstep(1, 2, ratio);
        } else if (leaning.rides[i] != 0) {
            shares[i] = 1;
        }
    }
}

}  // namespace

std::vector<GroundTransform> following_moves(const SegmentAnalysis& segment, double share) {
    const auto taken = [&](int i) { return share * segment.leaning.share[i]; };
    const Ground ground{segment.root_follows ? slip_over_still_ground(segment, taken) : Path()};
    return ground.transforms(segment.body->dt, segment.loop.margin);
}

Path slip_left(const SegmentAnalysis& segment) {
    return slip_over_still_ground(segment,
                                  [&](int i) { return 1 - (segment.root_follows ? segment.leaning.share[i] : 0); });
}

RootPath root_path(const SegmentAnalysis& segment, const Effort& effort) {
    const int frames = segment.loop.unrolled_frames();
    const double dt = segment.body->dt;
    const Path drift = integrated(frames - 1, dt, [&](int i) { return horizontal(segment.ground.slip[i]); });
    // The root is surer than the feet in sound capture, whose feet roll, and once it has gone with them.
    RootPath root{Path(frames, Vec3::Zero()), Signal(frames, 2 - (segment.free_move > 0 ? 0 : segment.damage.slide))};
    Signal shares(frames);
    for (const FootStillness& foot : stillness_of(segment.holds, frames)) {
        for (const FrameRange stance : foot.stances()) {
            const double length = stance.size() * dt / long_stance;
            const bool drifts =
                segment.wander.floats ? length > 1 : length > 2.5 && extent_of(drift, stance) > off_the_floor;
            for (int i = stance.start; i <= stance.end; ++i) {
                root.firmness[i] =
                    std::min(root.firmness[i], std::max(1 / (0.5 + square(square(length))), least_firmness));
                shares[i] = drifts ? 1 : shares[i];
            }
        }
    }
    const Leaning& leaning = segment.leaning;
    root.is_rigid = leaning.rides;
    if (has_any(segment.rests)) {
        lean(root.firmness, shares, segment);
    }
    if (segment.pinned.keeps_path) {
        return root;
    }
    const auto taken = [&](int i) { return segment.root_follows ? 0 : effort.at(i) * leaning.share[i]; };
    shares = blurred(shares, 2 * glitch_time / dt);
    const Path standing = shift_against(segment, tabulate<double>(frames, [&](int i) { return taken(i) * shares[i]; }));
    const Path stepping =
        shift_against(segment, tabulate<double>(frames, [&](int i) { return taken(i) * (1 - shares[i]); }));
    const bool fits =
        std::ranges::all_of(stepping, [&](const Vec3& shift) { return shift.norm() < segment.free_move; });
    const Signal free =
        lower_envelope(tabulate<double>(frames, [&](int i) { return 1 - segment.pinned.pelvis[i]; }), 1);
    for (int i = 0; i < frames; ++i) {
        root.target[i] = (1 - segment.pinned.pelvis[i]) * (standing[i] + (fits ? 1 : 0) * stepping[i]) -
                         effort.at(i) * free[i] * horizontal(segment.wander.at(i));
    }
    return root;
}

}  // namespace footplant
