#include "footplant/core/solve/targets.h"

#include "footplant/core/motion/curve_fit.h"

namespace footplant {
namespace {

constexpr double fade_time = 0.15;
constexpr double stiff = 1e8;

void fade_out(Path& offsets, const Flags& held, double dt) {
    if (count_set(held, {0, count(held)}) == 0) {
        return;
    }
    CurveFit<Vec3> fit(count(offsets));
    fit.add_smoothness(fade_time / dt, fade_time / 2 / dt);
    for (int frame = 0; frame < count(offsets); ++frame) {
        const bool is_held = held[frame] != 0;
        fit.add_value(frame, is_held ? offsets[frame] : Vec3::Zero(), is_held ? stiff : 1);
    }
    const Path excess = std::move(fit).solve();
    for (int frame = 0; frame < count(offsets); ++frame) {
        offsets[frame] -= held[frame] != 0 ? Vec3(offsets[frame]) : excess[frame];
    }
}

}  // namespace

Targets no_change(const Body& body) {
    const Path zeros(body.frames(), Vec3::Zero());
    return {zeros,
            std::vector<LegTargets>(body.legs.size(), {zeros, zeros, Signal(body.frames()), Signal(body.frames())})};
}

void scale_and_pin(Targets& targets, const PinnedFrames& pinned, double strength, double dt) {
    const auto limit = [&](Path& offsets, const Flags& held) {
        for (Vec3& offset : offsets) {
            offset *= strength;
        }
        fade_out(offsets, held, dt);
    };
    limit(targets.pelvis, pinned.pelvis);
    if (pinned.keeps_path) {
        for (Vec3& offset : targets.pelvis) {
            offset -= horizontal(offset);
        }
    }
    for (int leg = 0; leg < count(targets.legs); ++leg) {
        limit(targets.legs[leg].toe, pinned.legs[leg]);
        limit(targets.legs[leg].heel, pinned.legs[leg]);
    }
}

}  // namespace footplant
