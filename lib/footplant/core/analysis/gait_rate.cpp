#include "footplant/core/analysis/gait_rate.h"

#include <optional>

namespace footplant {

double implausible_slowness(const Body& body, const Contacts& contacts, const GaitOptions& options) {
    Signal cycles;
    Signal strides;
    Signal stances;
    for (int leg = 0; leg < count(contacts); ++leg) {
        const Path& toe = body.legs[leg].toe;
        std::optional<FrameRange> stance;
        for (const Plant& plant : contacts[leg].toe) {
            if (stance && (toe[plant.start] - toe[stance->end - 1]).norm() < options.long_stride / 2) {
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
    const bool strides_out = contacts.size() == 2 && cycles.size() > 1 && quantile(strides, 0.4) > options.long_stride;
    const bool too_slow = cycle > options.slowest_cycle && quantile(stances, 0.6) < options.most_stance;
    return strides_out && (too_slow || cycle < options.quickest_cycle) ? cycle : 1;  // A usual cycle takes a second.
}

}  // namespace footplant
