#include "footplant/core/analysis/damage.h"

namespace footplant {

/// The median speed of planted toes, in m/s, from which a clip plainly slides.
constexpr double plain_slide = 0.115;

Damage assess_damage(const Body& body, const Stillness& stillness, const Path& slip, const Flags& held) {
    std::array<Signal, 4> speeds;
    const int stride = sparse_stride(body.dt);
    for (int leg = 0; leg < count(body.legs); ++leg) {
        const Path& toe = body.legs[leg].toe;
        for (int i = 0; i + 2 * stride <= body.intervals(); i += stride) {
            if (count_set(stillness[leg].toe, {i, i + stride}) == stride && held[i] == 0) {
                const Vec3 velocity = (toe[i + stride] - toe[i]) / (stride * body.dt);
                const Vec3 next = (toe[i + 2 * stride] - toe[i + stride]) / (stride * body.dt);
                speeds[0].push_back(horizontal(slip[i + stride / 2]).norm());
                speeds[1].push_back(horizontal(velocity - slip[i + stride / 2]).norm());
                speeds[2].push_back(horizontal(velocity).norm());
                speeds[3].push_back(std::abs(next.y() - velocity.y()));
            }
        }
    }
    const double shared = quantile(speeds[0], 0.5);
    const double own = quantile(speeds[1], 0.5);
    const double whole = quantile(speeds[2], 0.5);
    const bool is_keyed = quantile(speeds[3], 0.5) < exact_speed / 4;
    const auto rough = [&](double speed) { return is_keyed ? 0 : smoothstep(creep_speed, plain_slide, speed); };
    return {smoothstep(usual_noise, plain_slide, std::max(shared, own)),
            rough(own),
            is_keyed ? 0 : smoothstep(noisiest - usual_noise, noisiest, own),
            rough(std::min(whole, 2 * own)),
            whole < exact_speed,
            is_keyed};
}

}  // namespace footplant
