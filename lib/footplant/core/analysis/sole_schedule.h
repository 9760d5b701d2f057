#pragma once

// What the floor asks of a robot's soles. In both, `body` is `segment` unrolled and over still ground.

#include "footplant/core/analysis/schedule.h"

namespace footplant {

/// Whether a sole visibly slides, floats or sinks.
[[nodiscard]] bool soles_stray(const SegmentAnalysis& segment, const Body& body);

/// For the knee and the sole's points of each of `legs`. `slip` is per interval the velocity that planted feet share.
[[nodiscard]] ContactSchedule schedule_soles(const SegmentAnalysis& segment, const Body& body,
                                             const std::vector<Leg>& legs, const Path& slip, const Effort& effort);

}  // namespace footplant
