#pragma once

// What a clip shows of its feet before anything is known of the ground: signs that sliding leaves as they were.

#include "footplant/core/motion/body.h"
#include "footplant/core/motion/spread.h"

namespace footplant {

struct FeatureOptions {
    double smoothing = 0.011;     ///< s. It hides the jitter of capture at high rates, and leaves 30 fps as it is.
    double held_speed = 0.001;    ///< m/s under which a whole pose is held.
    double longest_flight = 1;    ///< s. The lowest foot stands on something if it is up for longer.
    double running_flight = 0.4;  ///< s, or for longer than this,
    double unevenness = 0.04;     ///< m, if it is up by no more than this: plants differ so in error.
    double steepest_level = 0.1;  ///< m of height that a metre of travel adds to a foot's doubt of being on a level.
    // At each of these a foot looks a good third as likely to be resting.
    double height = 0.04;        ///< m
    double rise = 0.3;           ///< m/s, and twice that of the heel about the toe
    double acceleration = 15;    ///< m/s²
    double sweep = 1.5;          ///< m/s of the hips, from which the body may be running.
    double still_speed = 0.02;   ///< m/s under which a low toe rests, however the foot is held.
    double least_shake = 0.003;  ///< m of third difference from frame to frame, over which a root may be shaking.
    double shake_time = 0.06;    ///< s. A true path is smooth over this long.
};

/// Per interval, but for `flat_heel`.
struct FootFeatures {
    Path toe;  ///< Its velocity, lightly smoothed, as is the heel's.
    Path heel;
    /// Of the sole, over what it could stand on: the floor, or a level on which this foot bears the body meanwhile.
    Signal height;
    /// How much the foot looks to be resting, 0 to 1: it is low, it neither rises nor rolls, and its speed is steady.
    /// It is zero in a held pose, which says nothing about the rest.
    Signal resting;
    double flat_heel = 0;  ///< How far above the toe the heel of the flat foot is.
};

struct ContactFeatures {
    double dt = 0;
    Path pelvis;  ///< Its horizontal velocity per interval.
    Flags held;   ///< Per interval, whether nothing moves. Exporters pad takes so.
    /// Per interval, how fast the floor seems to rise where the whole body floats with it.
    Signal ground_rise;
    std::vector<FootFeatures> feet;

    [[nodiscard]] int intervals() const { return count(pelvis); }
};

/// If the floor `is_given`, feet that rise while the hips do not are taken to stay on it.
[[nodiscard]] ContactFeatures contact_features(const Body& body, bool is_given, const Spread& spread = {},
                                               const FeatureOptions& options = {});

/// Per frame, the horizontal jitter of a root that shakes the whole body, as depth from video does. Empty for none.
[[nodiscard]] Path root_shake(const Body& body, const FeatureOptions& options = {});

}  // namespace footplant
