#pragma once

// The contacts of all the feet, decoded together by Viterbi's algorithm. docs/method.md explains the costs.

#include "footplant/core/analysis/ground.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

/// Costs are per second, in units of what a perfectly still point earns.
struct TrackingOptions {
    double toe_speed = 0.28;     ///< m/s over the ground at which a toe earns nothing, in sound capture.
    double heel_speed = 0.13;    ///< m/s, likewise.
    double usual_noise = 0.04;   ///< m/s: the median speed of resting toes in sound capture.
    double per_noise = 3.2;      ///< Times a clip's speed beyond that, which widens both limits near the floor.
    double noisiest = 0.25;      ///< m/s, at most.
    double running_speed = 1.5;  ///< m/s of the body, beyond which
    double per_speed = 0.15;     ///< this share of it widens them as well.
    double exact_share = 0.25;   ///< Of its time at rest, in which a point that was keyed or cleaned is exactly still.
    double per_slip = 0.1;       ///< Times the speed of the slip, which is known only so well.
    double glitch_time = 0.07;   ///< s either way, over which a point that comes back has not moved.
    double near_floor = 0.04;    ///< m. A sole is down within this, and costs 1 at twice it.
    double heel_lift = 0.02;     ///< m over flat at which a heel earns nothing. A toe may rise twice as far.
    double switch_cost = 0.008;  ///< s of perfect stillness, for each point that lands or leaves.
    double no_support = 1.6;     ///< The cost of a body that is not falling and stands on nothing.
    double rough_support = 2;    ///< What the roughest clip adds to that.
    double rough_fall = 0.7;     ///< The share of that which it pays even while its hips seem to fall.
    double falling = 6;          ///< m/s² downward at which the pelvis falls. It begins to at half of that.
    double inexact = 3;          ///< The cost of a point that is not exactly still, among plants that are.
    double per_share = 0.125;    ///< Of the slip of a wrong root speed, by which an exact point may still be off.
    double off_feet_speed = 0.05;  ///< m/s: the limit while the body lies, sits or kneels.
    double creep = 0.06;           ///< m/s over which a meant move lasts.
    double slowest_skid = 0.45;    ///< m/s. A whole body that glides more slowly drifts.
    double longest_error =
        0.17;  ///< m. A foot that is drawn further over the floor, beside a stiller one, is meant to be.
    double least_pivot = radians(18);  ///< rad. A foot that keeps turning one way by less swivels.
};

/// Finds the contacts of a clip that may already slide, against `ground`. In the frames that are `airborne` there
/// are none.
[[nodiscard]] Contacts track_contacts(const Body& body, const ContactFeatures& features, const Ground& ground,
                                      const OffFeet& off_feet, const Flags& airborne, const Spread& spread,
                                      const TrackingOptions& options = {});

}  // namespace footplant
