#pragma once

#include <vector>

#include "footplant/contact/contacts.h"
#include "footplant/contact/floor.h"
#include "footplant/options.h"

namespace footplant {

/// Per frame, what must stay exactly as it is.
struct Restraints {
    Flags pelvis;
    std::vector<Flags> legs;
    bool keeps_path = false;  ///< The pelvis may move only up and down.
};

/// What a solver is given, for a body over still ground.
struct Footing {
    Contacts contacts;
    Stillness stillness;        ///< The same contacts, by edge.
    std::vector<Plants> steps;  ///< By leg.
    Path slip;                  ///< Per edge, the velocity that the planted feet share.
    double slip_share = 0;      ///< See Slip::share.
    /// From 0 for good capture to 1 for a clip whose feet plainly slide. The less, the more of the input is true.
    double damage = 0;
    Floor floor;
    Restraints restraints;
    /// The edges that end a loop whose last frame repeats its first, and by leg how far that frame's toe is from doing
    /// so.
    std::vector<int> seams;
    Path seam_gaps;
};

/// Offsets from the input, per frame.
struct LegTargets {
    Path toe;
    Path heel;
    Signal bend;      ///< The change of the knee's angle. Filled in by ik/reach.h.
    Signal tip_room;  ///< How far the tip of the toe may sink. Filled in by ik/reach.h.
};

struct Targets {
    Path pelvis;  ///< Its offset from the input, per frame.
    std::vector<LegTargets> legs;
};

/// Targets that change nothing.
[[nodiscard]] Targets no_change(const Body& body);

/// Takes `strength` of each offset, and fades it to exactly zero where it is restrained.
void restrain(Targets& targets, const Restraints& restraints, double strength, double dt);

}  // namespace footplant
