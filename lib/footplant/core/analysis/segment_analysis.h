#pragma once

#include <memory>
#include <optional>

#include "footplant/core/analysis/floor.h"
#include "footplant/core/analysis/ground.h"
#include "footplant/core/analysis/loop.h"
#include "footplant/core/analysis/posture.h"
#include "footplant/core/analysis/segments.h"
#include "footplant/core/analysis/travel.h"
#include "footplant/core/rig/body_model.h"

namespace footplant {

/// Most segments are a whole take on still ground, and need no copy of its body.
using SharedBody = std::shared_ptr<const Body>;

/// `body` moved by a transform per frame, or itself if there are none.
[[nodiscard]] SharedBody transformed(const SharedBody& body, const std::vector<GroundTransform>& transforms);

/// All that is found out about a segment of a take, treated as a clip of its own.
struct SegmentAnalysis : Segment {
    Loop loop;
    Contacts contacts;  ///< In its own frames: exactly the labels, if there were any. All that follows is unrolled.
    Ground ground;
    std::vector<GroundTransform> transforms;  ///< What takes the body over still ground. Empty if its ground is still.
    Motion motion = Motion::airborne;
    Ends<bool> is_pinned;
    bool root_follows = false;  ///< The root is to take up the slip, and the travel of the ground.
    bool has_plausible_rate = true;
    PinnedFrames pinned;
    Flags held;  ///< Per interval, whether nothing moves.
    Path shake;  ///< Per frame, the jitter of the root, which the rest is found without. Empty for none.
    Damage damage;
    /// What takes out the tilt of a camera, if that is asked for. All the rest is then of the levelled body.
    std::optional<RigidMotion> levelling;
    std::vector<Plants> steps;  ///< By leg.
    Floor floor;
    SharedBody body;  ///< Its own frames, as they were read.
    Travel travel;
    std::vector<GroundTransform> removal;  ///< Per own frame, what makes the solved body in place. Empty for none.
};

/// Finds the loop, the ground, the contacts, the steps and the floor of `part` of `take`.
/// `labels`, in the take's frames, replace the detector.
[[nodiscard]] SegmentAnalysis analyse_segment(const BodyModel& model, const SharedBody& take, const Segment& part,
                                              const TakeContext& context, const TakeOptions& options,
                                              const std::optional<std::vector<FootLabels>>& labels);

/// Has every segment that travels stay where the first one starts.
void remove_travel(std::vector<SegmentAnalysis>& segments);

/// The body of a segment as the solvers see it: unrolled, and over still ground.
[[nodiscard]] SharedBody over_still_ground(const SegmentAnalysis& segment);

/// Its own frames, levelled and over still ground. `own` is those as they were read, or as they are once it
/// `is_solved`.
[[nodiscard]] SharedBody own_frames(const SharedBody& own, const SegmentAnalysis& segment, bool is_solved);

}  // namespace footplant
