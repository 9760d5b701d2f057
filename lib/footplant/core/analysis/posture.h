#pragma once

// Which parts of a body are near the floor. That shows in each pose by itself, wherever the body is and however it
// drifts.

#include "footplant/core/analysis/contacts.h"
#include "footplant/core/motion/body.h"

namespace footplant {

/// m over the floor, from which a hip does not lie on it and a foot is not near it.
inline constexpr double off_the_floor = 0.2;

/// The height of a point that may lie on the floor, over the lowest point of the body.
struct Clearance {
    Signal height;  ///< Per frame, beyond its own thickness. Empty if it is never low.
    Signal share;   ///< The same, as a share of the most at which it may still touch.

    [[nodiscard]] bool is_low(int frame) const { return !share.empty() && share[frame] < 1; }
};

/// All is per frame.
struct Posture {
    std::vector<Clearance> parts;             ///< By part. Each is empty if no part is ever low.
    std::vector<ToeAndHeel<Clearance>> feet;  ///< By leg.
    /// By leg, whether its foot lies or hangs rather than stands. It is then one more part, and tells nothing of the
    /// floor.
    std::vector<Flags> lies;
    Flags is_down;  ///< Some foot lies, or the body `falls`.
    Flags falls;    ///< The body is falling to the floor or leaping up. What slides then shows no error.
    Flags sits;     ///< The body leans on something under its hips.

    /// Whether a part of this `kind`, which rests over these intervals, is a hand on something higher than the floor.
    [[nodiscard]] bool is_braced(int part, Part kind, FrameRange rest) const {
        return kind == Part::hand && !parts[part].is_low((rest.start + rest.end) / 2);
    }
};

[[nodiscard]] Posture find_posture(const Body& body);

/// The parts of `contacts` in which the feet stand.
[[nodiscard]] Contacts without_lying(Contacts contacts, const Posture& posture);

/// Whether a wrist is at the trunk, the head or a leg. One that `is_low` must be on top of it, or it lies beside it.
[[nodiscard]] bool is_on_body(const Body& body, const Vec3& wrist, int frame, bool is_low);

}  // namespace footplant
