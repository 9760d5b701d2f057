#pragma once

// All that the solver is told. Signals count unrolled frames, paths are over still ground, and lengths are in metres.

#include <limits>

#include "footplant/core/analysis/root_path.h"
#include "footplant/core/rig/parameterization.h"

namespace footplant {

/// What a result can have too much of. Of several that hold a plant back, the last is named.
enum class Limit {
    skin,
    step,
    rest,
    support,
    skate,
    jerk,
    trunk_pop,
    pop,
    joint_speed,
    limb_move,
    cycle_move,
    crouch,
    root_move,
    reach,
    seam
};

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

/// The limits that depend on the take and its settings.
struct Bounds {
    double limb_move = no_limit;   ///< Of a site, against the root.
    double cycle_move = no_limit;  ///< Of the root or a site, in all.
    double crouch = no_limit;      ///< Lost height of the root over the lowest site.
    double root_move = no_limit;   ///< Horizontal, from the root's target.
    double root_sway = no_limit;   ///< Likewise, where it keeps firmly to that.
    double tilt = no_limit;        ///< Of a sole, in radians.
    double jerk_ratio = no_limit;  ///< Of the mean jerk of the sites that can rest, to the input's,
    double unseen_jerk = 0;        ///< with this many m/s³ added to both.
    double kept_reach = 0;         ///< The share of the root's horizontal range that it keeps,
    double lost_reach = 0;         ///< less this.
    bool keeps_seam = false;       ///< The last pose is to get no further from the first.
    double shake = no_limit;       ///< The acceleration that a robot's root may have anywhere, in m/s².
};

/// Where a frame of the problem comes from.
struct Placement {
    int source = 0;         ///< Among the frames of the Parameterization.
    GroundTransform place;  ///< Takes that pose, with its root shifted, over still ground.
};

/// Per frame, where a site should be, and how firmly, 0 to 1. Both may be empty.
struct SiteTarget {
    Path position;
    Signal firmness;
    bool holds_height = false;  ///< Otherwise only its place over the ground counts.
};

/// By limb and site.
using SiteTargets = std::vector<std::vector<SiteTarget>>;

/// A frame in which the root is at its furthest along an axis.
struct Extreme {
    int frame = 0;
    Vec3 inward;      ///< Of unit length, in the space of the root's parameters.
    double room = 0;  ///< How far that way it may be shifted.
};

struct Problem {
    const Clip& clip;
    Parameterization body;
    WorldTransform world;  ///< What the skeleton hangs from.
    double dt = 0;
    FrameRange frames;      ///< Those that are solved. In a cycle the last of them is the first again,
    bool is_cycle = false;  ///< and the signals go on past it.
    std::vector<Placement> placements;
    ContactSchedule schedule;
    RootPath root;
    PinnedFrames pinned;
    Flags frozen;                ///< Per interval, whether nothing moves.
    Vec3 travel = Vec3::Zero();  ///< Of the root over the ground, from the first pose to the last.
    Bounds bounds;
    std::vector<Extreme> extremes;
    Path root_accelerations;  ///< Of a robot in the input, per frame. Otherwise empty.

    [[nodiscard]] bool is_robot() const { return !root_accelerations.empty(); }
};

/// A column for each frame or knot.
using Parameters = Eigen::MatrixXd;

}  // namespace footplant
