#pragma once

// When a hand, a knee, an elbow, the seat or a foot that lies keeps still on something.

#include "footplant/core/analysis/ground.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

/// Per interval, whether a point is on the floor and keeps to the ground as that seems to move. It never does while
/// `aloft`.
[[nodiscard]] Flags rests_on_floor(const Path& point, const Clearance& clearance, const Ground& ground,
                                   const Flags& aloft, double dt);

/// Whether a point is exactly still over the ground for most of the time that it `rests`, as once it has been cleaned.
/// If so, it rests at no other time, and those are cleared.
bool keep_exact_rests(Flags& rests, const Path& point, const Ground& ground, const Flags& held, double dt);

/// What else is known, to judge a hand by.
struct HandContext {
    Flags gaps;             ///< Per frame, whether the file has no pose for the arms.
    Flags stands;           ///< Per frame, whether any foot is planted. Empty for always.
    bool is_keyed = false;  ///< The take is one of a set that was made for a game.
};

/// Per interval, whether a hand keeps its place at any height while its shoulder moves, and is not on the body. Only a
/// table, a wall or a rail holds it so still.
[[nodiscard]] Flags braced_hand(const Body& body, int arm, const Ground& ground, const HandContext& context);

/// Of all the parts.
[[nodiscard]] Rests find_rests(const Body& body, const Posture& posture, const Ground& ground, const Flags& held,
                               const Flags& aloft, const HandContext& context);

/// Whether the body moves over a hand and a leg that keep their places to each other on the floor, as only in a crawl.
[[nodiscard]] bool crawls(const Body& body, const Posture& posture);

}  // namespace footplant
