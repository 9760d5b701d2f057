#pragma once

// The native reader.

#include "footplant/core/motion/clip.h"
#include "footplant/io/fbx/takes.h"

namespace footplant::fbx {

/// The tracks of `joints` (sorted, with their ancestors) at `ticks`, with no regard to how scale is inherited.
/// A damaged value throws Error if it moves one of `essential`, and is read as the rest value elsewhere.
[[nodiscard]] std::vector<Track> local_tracks(const Scene& scene, const Take& take, std::span<const Tick> ticks,
                                              const std::vector<int>& joints, const std::vector<int>& essential);

[[nodiscard]] Clip evaluate(const Scene& scene, const Take& take, const ClipRequest& request);

/// The scene's skeleton, with inherit types folded into its rest pose.
[[nodiscard]] Skeleton rest_skeleton(const Scene& scene);

}  // namespace footplant::fbx
