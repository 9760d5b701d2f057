#include "footplant/core/analysis/gait_rate.h"

namespace footplant {

double implausible_slowness(const Body& body, const Contacts& contacts) {
    // No biped takes strides of so many metres in a cycle of so many seconds, and stands for under this share of it.
    constexpr double long_stride = 1.2;
    constexpr double slowest_cycle = 2.4;
    constexpr double most_stance = 0.72;
    Signal cycles;
    Signal strides;
    Signal stances;
    for (int leg = 0; leg < count(contacts); ++leg) {
        const Path& toe = body.legs[leg].toe;
        std::optional<FrameRange> stance;
        for (const Plant& plant : contacts[leg].toe) {
            if (stance && (toe[plant.start] - toe[stance->end - 1]).norm() < long_stride / 2) {
                stance->end = plant.end;
                continue;
            }
            if (stance) {
                cycles.push_back((plant.start - stance->start) * body.dt);
                strides.push_back(horizontal(body.pelvis[plant.start] - body.pelvis[stance->start]).norm());
                stances.push_back(stance->size() * body.dt / cycles.back());
            }
            stance = plant;
        }
    }
    const double cycle = quantile(cycles, 0.6);
    const bool strides_out = contacts.size() == 2 && cycles.size() > 1 && quantile(strides, 0.4) > long_stride;
    const bool too_slow = cycle > slowest_cycle && quantile(stances, 0.6) < most_stance;
    return strides_out && (too_slow || cycle < stride_time / 3) ? cycle / stride_time : 1;
}

}  // namespace footplant
