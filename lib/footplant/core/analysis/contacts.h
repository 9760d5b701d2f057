#pragma once

#include "footplant/core/motion/body.h"

namespace footplant {

// The scales of all the analysis.
inline constexpr double exact_speed = 0.002;   ///< m/s. A slower point was keyed to stand still, or has been cleaned.
inline constexpr double usual_noise = 0.04;    ///< m/s: the median speed of planted toes in sound capture.
inline constexpr double creep_speed = 0.06;    ///< m/s. A slower point is still, even in capture.
inline constexpr double noisiest = 0.25;       ///< m/s. No planted toe is usually faster, in noise or in drift.
inline constexpr double resting_speed = 0.3;   ///< m/s over the ground, at which a toe is as likely to rest as not.
inline constexpr double fastest_error = 0.45;  ///< m/s. A body that glides or floats faster is meant to.
inline constexpr double running_speed = 1.5;   ///< m/s of the body, from which it may be running.
inline constexpr double near_floor = 0.04;     ///< m. A sole is down within this.
inline constexpr double near_zero = 0.12;      ///< m. Toes within this of zero stand on a floor at zero.
inline constexpr double glitch_time = 0.07;    ///< s. What comes back within this has not moved.
inline constexpr double smooth_time = 0.1;     ///< s over which drift is smooth.
inline constexpr double stride_time = 1;       ///< s. Sway evens out over this, and no flight is longer.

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

/// When a hand, a knee, an elbow or the seat is still on something, by part.
using Rests = std::vector<Plants>;

/// Per interval, whether the toe and the heel are still.
struct FootStillness : ToeAndHeel<Flags> {
    [[nodiscard]] bool either(int interval) const { return toe[interval] != 0 || heel[interval] != 0; }
    [[nodiscard]] bool both(int interval) const { return toe[interval] != 0 && heel[interval] != 0; }
    /// The runs of intervals over which at least one of them is.
    [[nodiscard]] std::vector<FrameRange> stances() const {
        return runs_where(count(toe), [&](int i) { return either(i); });
    }
};

/// By leg.
using Stillness = std::vector<FootStillness>;

[[nodiscard]] Flags still_intervals(const Plants& plants, int frames);
[[nodiscard]] Stillness stillness_of(const Contacts& contacts, int frames);

/// The runs of intervals that are `still`. `costs` run from -1 for one that surely is.
[[nodiscard]] Plants plants_of(const Flags& still, const Signal& costs);
/// The parts of `plants` that are within `frames`, counted from the first of those.
[[nodiscard]] Plants plants_within(const Plants& plants, FrameRange frames);
[[nodiscard]] Flags planted_frames(const Plants& plants, int frames);
/// Of its toe or its heel.
[[nodiscard]] Flags planted_frames(const FootContacts& foot, int frames);
/// Of any foot.
[[nodiscard]] Flags any_planted(const Contacts& contacts, int frames);

[[nodiscard]] bool has_any(const Rests& rests);
[[nodiscard]] bool has_any(const Contacts& contacts);

}  // namespace footplant
