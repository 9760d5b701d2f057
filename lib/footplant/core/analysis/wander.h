#pragma once

// How the whole body is out of place, as far as gravity and the legs show that before any contact is known.

#include "footplant/core/analysis/loop.h"
#include "footplant/core/analysis/posture.h"

namespace footplant {

struct Wander {
    /// Per frame: along the ground the jitter of a root that shakes, and upward how far it floats. Empty for none.
    Path offset;
    bool floats = false;  ///< Standing feet rise and sink together, so that the body's place in the world means little.

    [[nodiscard]] Vec3 at(int frame) const { return offset.empty() ? Vec3::Zero() : offset[frame]; }
};

/// How far the body's height may be believed: fully, as long as its feet bear that out, or not at all.
enum class Height { meant, doubtful, unknown };

[[nodiscard]] Wander find_wander(const Body& body, const Loop& loop, const Posture& posture, Height height);

}  // namespace footplant
