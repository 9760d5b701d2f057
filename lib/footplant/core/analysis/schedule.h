#pragma once

// What the ground asks of each contact site: when it rests, and at what height.

#include "footplant/core/analysis/segment_analysis.h"

namespace footplant {

/// Plants that stray, and bodies that float, by less than this many metres leave nothing to gain.
inline constexpr double unseen_error = 0.001;
/// In seconds. It is added to every rest, so that a stance has some grip at its very ends.
inline constexpr double least_rest = 0.1;

/// Of one site, over still ground. A signal that is empty asks for nothing.
struct SiteSchedule {
    /// Per interval, if the limb stands on this site, how firmly: the seconds to the nearer end of that stance.
    /// Otherwise zero.
    Signal rest;
    /// Per interval, if it only lies or rolls on the ground, how surely its move there is an error, 0 to 1.
    Signal drag;
    Signal steadiness;  ///< Per interval, the same for its rise and fall.
    /// Wherever one of those is set, the site is to move as this path does: as a rule, not at all.
    Path anchor;
    Signal height;      ///< Per frame, of what it rests on or swings over,
    Signal confidence;  ///< and how sure that is, 0 to 1.
    Signal least_rise;  ///< Per frame, from the input. With less it is in the floor.
};

struct ContactSchedule {
    std::vector<std::vector<SiteSchedule>> sites;  ///< By limb and site.
    Signal lift;                                   ///< Per frame, how far the whole body should rise.
    Vec3 normal = Vec3::UnitY();                   ///< The direction in the input that should be up for a sole.
    /// By limb and frame, the height under which its skin is in the floor. Empty with no skin.
    std::vector<Signal> skin_floors;
};

/// How much of what is wrong to take out, each from 0 to 1. The signals are per unrolled frame.
struct Effort {
    double strength = 1;  ///< The share of every error.
    Signal hold;          ///< With less, a short stance is held only in its middle, and a long one in part.
    Signal levelling;     ///< The share of each foot's own error of height.

    [[nodiscard]] double at(int frame) const { return strength * hold[frame]; }
    /// The share for what moves the whole body, which must not bob where only the hold dips.
    [[nodiscard]] double overall() const { return strength * std::ranges::max(hold); }
};

// In both, `body` is `segment` unrolled and over still ground.

/// Whether any foot, or any other part that may be held, is visibly off its place.
[[nodiscard]] bool has_something_to_gain(const SegmentAnalysis& segment, const Body& body);

/// For the sites of each leg, and then if it `poses_trunk` for those of the trunk and each arm. `slip` is per interval
/// the velocity that the planted feet share.
[[nodiscard]] ContactSchedule schedule_sites(const SegmentAnalysis& segment, const Body& body, const Path& slip,
                                             const Effort& effort);

}  // namespace footplant
