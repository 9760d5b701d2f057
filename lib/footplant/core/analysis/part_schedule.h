#pragma once

// What the ground asks of hands, knees, elbows and the seat.

#include "footplant/core/analysis/schedule.h"

namespace footplant {

// In all of these, `body` is `segment` unrolled and over still ground.

/// Keeps a point at the height that it has over the floor while it `rests`, and no deeper in the floor than it was.
void keep_on_floor(SiteSchedule& site, const Path& point, const Clearance& clearance, const Flags& rests,
                   const Signal& lift);

/// For the part with this index. `slip` is per interval what resting points share, and `lift` is the schedule's.
[[nodiscard]] SiteSchedule schedule_part(const SegmentAnalysis& segment, const Body& body, int part, const Path& slip,
                                         const Signal& lift, const Effort& effort);

/// Whether any part that may be held is visibly off its place.
[[nodiscard]] bool parts_stray(const SegmentAnalysis& segment, const Body& body);

}  // namespace footplant
