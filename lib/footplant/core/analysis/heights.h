#pragma once

// The heights that a foot's sites should have, from the floor that was found.

#include "footplant/core/analysis/schedule.h"

namespace footplant {

/// The sites of a leg that can touch the ground.
struct FootSchedule {
    SiteSchedule heel;
    SiteSchedule toe;
    SiteSchedule tip;
};

/// Fills in all that is vertical in `feet`, which are by leg and have their anchors. The floor must have legs.
void schedule_heights(std::vector<FootSchedule>& feet, const SegmentAnalysis& segment, const Body& body,
                      const Stillness& stillness, const Effort& effort);

}  // namespace footplant
