#pragma once

#include <vector>

#include "footplant/core/motion/body.h"

namespace footplant {

/// A point that is slower than this, in m/s, was keyed to stand still or has been cleaned.
inline constexpr double exact_speed = 0.002;

/// Frames through which a point of a foot is still.
struct Plant : FrameRange {
    double confidence = 1;

    /// The intervals between its frames.
    [[nodiscard]] FrameRange intervals() const { return {start, end - 1}; }
};

/// Sorted, and sharing no frame.
using Plants = std::vector<Plant>;

template <typename Value>
struct ToeAndHeel {
    Value toe;
    Value heel;
};

using FootContacts = ToeAndHeel<Plants>;
/// By leg.
using Contacts = std::vector<FootContacts>;

/// Per interval, whether the toe and the heel are still.
struct FootStillness : ToeAndHeel<Flags> {
    [[nodiscard]] bool either(int interval) const { return toe[interval] != 0 || heel[interval] != 0; }
    [[nodiscard]] bool both(int interval) const { return toe[interval] != 0 && heel[interval] != 0; }
    /// The runs of intervals over which at least one of them is.
    [[nodiscard]] std::vector<FrameRange> stances() const;
};

/// By leg.
using Stillness = std::vector<FootStillness>;

[[nodiscard]] Stillness stillness_of(const Contacts& contacts, int frames);
/// The parts of `plants` that are within `frames`, counted from the first of those.
[[nodiscard]] Plants plants_within(const Plants& plants, FrameRange frames);
[[nodiscard]] Flags planted_frames(const Plants& plants, int frames);
[[nodiscard]] bool has_any(const Contacts& contacts);

}  // namespace footplant
