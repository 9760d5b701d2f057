#pragma once

#include "footplant/core/rig/detect/cues.h"
#include "footplant/core/rig/detect/limb_pairs.h"

namespace footplant::rig {

/// By pose, and then for the rest pose: the bounding box of the limbs of one body, without the minor ones.
using LimbBounds = std::vector<Eigen::AlignedBox3d>;

[[nodiscard]] LimbBounds bounds_of(const SkeletonStats& stats, const std::vector<LimbPair>& pairs);

/// The height along `up` of the lowest point of the two feet.
[[nodiscard]] double foot_height(const SkeletonStats& stats, const LimbPair& legs, Axis up, int pose);
/// Whether the pair ends far out to both sides.
[[nodiscard]] bool sprawls(const SkeletonStats& stats, const LimbPair& pair, int pose);
/// Whether it does, with its knees over its hips and its ends under them, as a spider's legs are.
[[nodiscard]] bool is_arched(const SkeletonStats& stats, const LimbPair& pair, Axis up, int pose);

/// What speaks for one axis being up. Each part is from 0 to 1.
struct UpEvidence {
    Axis axis = Axis::plus_y;
    double stands = 0;            ///< The legs hang along it, and the feet are the lowest part of the body.
    double floor_at_zero = 0;     ///< The lowest part of the body is at height zero.
    double level = 0;             ///< The lowest part of the body keeps its height.
    double travels = 0;           ///< The body goes far along it.
    bool stands_at_rest = false;  ///< The rest pose stands along it. That holds for one axis at most.
    bool is_declared = false;

    [[nodiscard]] std::vector<Cue> cues() const;
    [[nodiscard]] double score() const { return score_of(cues()); }
};

/// In the order of Axis.
using UpEvidences = std::array<UpEvidence, axis_names.size()>;

/// The evidence for each axis, if `legs` are the legs.
[[nodiscard]] UpEvidences weigh_axes(const SkeletonStats& stats, const LimbPair& legs, const LimbBounds& bounds);

/// Sets `rig.up` to the `given` axis, or else to the one with the best mean score over the `bodies`, and says why.
void choose_up(const std::vector<UpEvidences>& bodies, std::optional<Axis> given, Rig& rig);

}  // namespace footplant::rig
