// The skin of a limb goes no deeper into the floor than it was.

#include "footplant/core/solve/terms/terms.h"

namespace footplant {
namespace {

/// In metres. A sole that rests on the floor would otherwise meet this limit and leave it again at every step.
constexpr double skin_tolerance = 0.003;

void add_skin(const Window& window, Residuals& residuals) {
    const ContactSchedule& schedule = window.problem().schedule;
    for (int limb = 0; limb < count(schedule.skin_floors); ++limb) {
        for (int site = count(schedule.sites[limb]); site < count(window.problem().body.limbs[limb].sites); ++site) {
            const double least =
                std::min(window.input(0, limb, site).y(), schedule.skin_floors[limb][window.frame()]) - skin_tolerance;
            if (const double depth = least - window.position(0, limb, site).y(); depth > 0) {
                residuals.add(limit_weight * depth).by_site(0, limb, site, along(-limit_weight * Vec3::UnitY()));
            }
        }
    }
}

}  // namespace

const Term skin_term{"skin", add_skin, 1, false, Limit::skin};

}  // namespace footplant
