#pragma once

#include "footplant/core/analysis/context.h"
#include "footplant/core/analysis/features.h"

namespace footplant {

struct AirOptions {
    double steady_smoothing = 0.04;   ///< s
    double steady_rise = 0.09;        ///< m/s under which a foot keeps its height.
    double pointed_share = 0.3;       ///< Of the foot, by which a heel over its place at rest points the foot down.
    double least_steady_share = 0.5;  ///< Of the time, in which some foot keeps its height below running speed.
    double standing_share = 0.85;     ///< Of the time, in which some foot of a body that stands lies flat.
    double running_speed = 1.4;       ///< m/s of the lowest foot.
    double travelling_speed = 0.3;    ///< m/s of the hips.
    double step_range = 0.25;         ///< m that feet which take steps range against each other.
    double bearing_share = 0.4;       ///< Of the hips' speed, under which a foot bears them:
    double running_bears = 0.12;      ///< for this share of the time in a run,
    double standing_bears = 0.7;      ///< and for this in a stand.
    double off_the_floor = 0.2;       ///< m
    double hanging_hands = 0.75;      ///< m over the pelvis.
};

/// Per frame, whether the body has nothing under its feet: it flies, swims, hangs, falls, or climbs in place. A jump is
/// left to the detector.
[[nodiscard]] Flags find_airborne(const Body& body, const ContactFeatures& features, const TakeContext& context,
                                  const AirOptions& options = {});

}  // namespace footplant
