#pragma once

// The one estimate of what holds a body up: which sites rest, how the ground seems to move under them, and where the
// surface is. docs/method.md gives the model.

#include "footplant/core/analysis/context.h"
#include "footplant/core/analysis/gait.h"
#include "footplant/core/analysis/posture.h"
#include "footplant/core/analysis/terrain.h"
#include "footplant/core/analysis/wander.h"

namespace footplant {

/// How a robot stands. All is empty for other bodies.
struct Standing {
    Flags is_on_feet;  ///< Per frame, whether it neither falls nor may be leaning on another part.
    /// Per frame, the height at which its floor seems to be. Empty if heights are to be left alone,
    Signal floor;
    bool has_levels = false;  ///< as they are if it stands on more than one level.
};

/// Unrolled, but for `contacts`.
struct Support {
    Wander wander;           ///< All the rest is of the body without this.
    bool is_placed = false;  ///< Its place in the world is meant, as in a take for a game.
    Contacts contacts;       ///< In the segment's own frames: exactly the labels, if there were any.
    Contacts holds;          ///< Those unrolled, less the stances that skid.
    Ground ground;
    std::vector<GroundTransform> transforms;  ///< What takes the body over still ground. Empty if its ground is still.
    Damage damage;
    Terrain terrain;
    Posture posture;
    Rests rests;                 ///< In the segment's own frames, as `contacts` are.
    std::vector<Flags> resting;  ///< Those unrolled, by part and interval.
    Flags aloft;  ///< Per frame, whether it flies, swims, hangs or climbs in place. A jump is only a gap in contacts.
    Standing standing;

    /// Whether its path looks to be a guess, as that of video capture is.
    [[nodiscard]] bool is_estimated() const {
        return !is_placed && !ground.moves() && !damage.is_keyed && damage.slide > 0.5;
    }
};

/// What replaces the detector, for the feet and for the other parts.
struct Labels {
    std::optional<Contacts> feet;
    std::optional<Rests> parts;
};

/// Per frame, whether the file has no pose for them.
struct Gaps {
    Flags legs;
    Flags arms;
};

/// With what the estimate was made from, which is not kept.
struct SupportEstimate : Support {
    ContactFeatures features;
    Gait gait;
    SharedBody still;  ///< The body without its wander, over still ground.
};

/// `body` is unrolled by `loop`, as are the `gaps`.
[[nodiscard]] SupportEstimate estimate_support(const SharedBody& body, const Loop& loop, const Gaps& gaps,
                                               const TakeContext& context, const Labels& labels,
                                               const TakeOptions& options, const BodyModel& model);

}  // namespace footplant
