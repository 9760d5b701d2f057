#pragma once

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/features.h"

namespace footplant {

struct StepOptions {
    double height = 0.03;          ///< m over its planted height within which a point touches,
    double speed = 0.5;            ///< m/s, if it is slower than this plus half of the body's speed.
    double shortest_swing = 0.07;  ///< s. No foot leaves the ground and comes back in less.
};

/// Per leg, when the foot touches the ground, from first touch to last, as a force plate would see it.
/// `slip` is the velocity per interval that the ground seems to have.
[[nodiscard]] std::vector<Plants> find_steps(const Body& body, const ContactFeatures& features,
                                             const Contacts& contacts, const Path& slip,
                                             const StepOptions& options = {});

}  // namespace footplant
