#pragma once

// What a clip shows of its feet before anything is known of the ground: signs that sliding leaves as they were.

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/analysis/posture.h"
#include "footplant/core/motion/spread.h"

namespace footplant {

/// Per interval, but for `flat_heel`.
struct FootFeatures {
    Path toe;  ///< Its velocity, lightly smoothed, as is the heel's.
    Path heel;
    /// Of the sole, over what it could stand on: the floor, or a level on which this foot bears the body meanwhile.
    Signal height;
    /// How much the foot looks to be resting, 0 to 1: it is low, it neither rises nor rolls, and its speed is steady.
    /// It is zero in a held pose, which says nothing about the rest.
    Signal resting;
    Flags swings;          ///< Whether its gait has it in mid-swing. Empty if there is no gait.
    double flat_heel = 0;  ///< How far above the toe the heel of the flat foot is.

    /// How fast the whole sole rises. A foot that rolls raises one end and not the other.
    [[nodiscard]] double rise(int i) const { return shared_part(toe[i].y(), heel[i].y()); }
};

/// Per interval, of a part that may be on the floor. Both are empty if it never is.
struct PartFeatures {
    Path velocity;
    Signal resting;  ///< As a foot's.
};

/// Per interval.
struct ContactFeatures {
    Path pelvis;     ///< Its horizontal velocity.
    Signal falling;  ///< How surely the hips are in free fall, 0 to 1.
    Flags held;      ///< Whether nothing moves. Exporters pad takes so.
    std::vector<FootFeatures> feet;
    std::vector<PartFeatures> parts;
};

/// A sole that is keyed to dip into the `floor` is on it.
[[nodiscard]] Signal out_of_floor(Signal sole, double floor);
[[nodiscard]] Flags held_intervals(const Body& body);
[[nodiscard]] Signal falling_of(const Body& body);
/// `toe_floors` are by leg the height of a toe on the floor. There are none if that is not known.
[[nodiscard]] ContactFeatures contact_features(const Body& body, const Posture& posture, const Signal& toe_floors,
                                               const Spread& spread);

}  // namespace footplant
