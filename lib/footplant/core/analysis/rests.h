#pragma once

// When a hand, a knee, an elbow, the seat or a foot that lies keeps still on something.

#include "footplant/core/analysis/ground.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

/// Per interval, whether a point is on the floor and keeps to the ground as that seems to move. It never does while
/// `aloft`.
[[nodiscard]] Flags rests_on_floor(const Path& point, const Clearance& clearance, const Ground& ground,
                                    const Flags& aloft, double dt);

/// Per interval, whether a hand keeps its place at any height while its shoulder moves, and is not on the body. Only a table, a wall
/// or a rail holds it so still. `stands` is per frame whether any foot is planted, and may be empty for always.
/// A take `is_keyed` if it is one of a set that was made for a game.
[[nodiscard]] Flags braced_hand(const Body& body, int arm, const Ground& ground, const Flags& stands, bool is_keyed);

/// Of all the parts.
[[nodiscard]] Rests find_rests(const Body& body, const Posture& posture, const Ground& ground, const Flags& aloft,
                               const Contacts& feet, bool is_keyed);

/// Whether the body moves over a hand and a leg that keep their places to each other on the floor, as only in a crawl.
[[nodiscard]] bool crawls(const Body& body, const Posture& posture);

}  // namespace footplant
