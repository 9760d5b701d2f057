#pragma once

#include "footplant/core/analysis/floor.h"
#include "footplant/core/analysis/leaning.h"
#include "footplant/core/analysis/segments.h"
#include "footplant/core/analysis/travel.h"

namespace footplant {

/// Per frame, what must stay exactly as it is.
struct PinnedFrames {
    Flags pelvis;
    std::vector<Flags> limbs;
    bool keeps_path = false;  ///< The pelvis may move only up and down.
};

/// All that is found out about a segment of a take, treated as a clip of its own. It is unrolled by `loop`.
struct SegmentAnalysis : Support {
    Segment part;
    Loop loop;
    Motion motion = Motion::airborne;
    Ends<bool> is_pinned;
    bool root_follows = false;  ///< The root is to take up the slip, and the travel of the ground.
    bool has_plausible_rate = true;
    PinnedFrames pinned;
    Limbs limbs = Limbs::legs;  ///< Those that the solver poses.
    Flags held;                 ///< Per interval, whether nothing moves.
    double free_move = 0;       ///< How far a root that does not follow may still go with feet that step, in metres.
    /// What takes out the tilt of a camera. All the rest is then of the levelled body.
    std::optional<RigidMotion> levelling;
    std::vector<Plants> steps;      ///< By leg, its contacts grown to all the time that it touches.
    std::vector<Plants> footsteps;  ///< Those, or in a gait one for each stride, whether or not the foot is ever still.
    Leaning leaning;
    Floor floor;
    SharedBody body;  ///< Its own frames, as they were read.
    Travel travel;
    std::vector<GroundTransform> removal;  ///< Per own frame, what makes the solved body in place. Empty for none.
    RootParts removed;                     ///< What that takes out.

    [[nodiscard]] bool poses_trunk() const { return limbs == Limbs::all && has_any(rests); }
    /// Standing::is_on_feet in its own frames.
    [[nodiscard]] Flags own_on_feet() const {
        return standing.is_on_feet.empty() ? Flags() : slice(standing.is_on_feet, loop.own());
    }
    /// Whether there is anything for the solver to hold. A robot always has the limits of its joints.
    [[nodiscard]] bool has_holds() const { return has_any(contacts) || poses_trunk() || !standing.is_on_feet.empty(); }
};

/// The user's labels, in the take's frames.
struct GivenLabels {
    std::optional<std::vector<FootLabels>> feet;
    std::optional<SupportLabels> supports;
};

/// Finds the loop, the ground, the contacts, the steps and the floor of `part` of a take. `own` is its frames.
[[nodiscard]] SegmentAnalysis analyse_segment(const BodyModel& model, const SharedBody& own, int take_frames,
                                              const Segment& part, const TakeContext& context,
                                              const TakeOptions& options, const GivenLabels& labels);

/// The body of a segment as the solvers see it: unrolled, and over still ground.
[[nodiscard]] SharedBody over_still_ground(const SegmentAnalysis& segment);

/// Its own frames, levelled and over still ground. `own` is those as they were read, or as they are once it
/// `is_solved`.
[[nodiscard]] SharedBody own_frames(const SharedBody& own, const SegmentAnalysis& segment, bool is_solved);

}  // namespace footplant
