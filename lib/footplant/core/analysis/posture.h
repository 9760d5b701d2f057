#pragma once

// Where a body rests on more than its feet, and so must not be moved.

#include <vector>

#include "footplant/core/motion/body.h"

namespace footplant {

struct PostureOptions {
    double kneeling_height = 0.11;     ///< m over the lowest point of the feet, under which a knee is on the ground.
    double lying_height = 0.2;         ///< m, likewise of a hip.
    double upright_knee = 0.3;         ///< m. A leg whose knee is higher stands, though the other kneels.
    double seated_thigh_drop = 0.17;   ///< m that a seated body's thighs fall at most from hip to knee,
    double seated_setback = 0.27;      ///< m that its hips are at least behind its heels.
    double shortest_lie = 0.4;         ///< s. A shorter dip is a landing, a lunge or a step of a dance.
    double shortest_kneel = 1;         ///< s
    double margin = 0.2;               ///< s. It bridges the steps of a crawl, and covers getting down and up.
    double resting_hand_speed = 0.1;   ///< m/s
    double shortest_hand_rest = 0.35;  ///< s
    double resting_hand_share = 0.35;  ///< Of what the pelvis or the stillest foot moves meanwhile,
    double least_telling_move = 0.02;  ///< m, if that is at least this.
};

/// Per frame.
struct OffFeet {
    Flags body;               ///< It lies, crawls, kneels, sits, swims or stands on its hands.
    std::vector<Flags> legs;  ///< The same, but not for the upright leg of a body that is down on one knee.
    Flags falls;              ///< The same as `body`, and the time in which it goes down.
};

/// Per frame, what must stay exactly as it is.
struct PinnedFrames {
    Flags pelvis;
    std::vector<Flags> legs;
    bool keeps_path = false;  ///< The pelvis may move only up and down.
};

[[nodiscard]] OffFeet find_off_feet(const Body& body);

/// Per frame, whether a hand rests on something: it stays where it is while the body or the feet move.
[[nodiscard]] Flags find_resting_hands(const Body& body);

}  // namespace footplant
