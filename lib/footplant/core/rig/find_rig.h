#pragma once

#include <vector>

#include "footplant/core/motion/clip.h"
#include "footplant/core/rig/rig.h"
#include "footplant/options.h"

namespace footplant {

/// The frames of a take that `find_rig` wants to see, ascending. Few enough to cost little on a long take.
[[nodiscard]] std::vector<int> rig_sample_frames(int frames);

/// Passes the skinned vertices of a file to a SkinHull.
using SkinReader = std::function<void(SkinHull&)>;

/// Finds the characters of a skeleton from its shape and from `samples`: a clip for each take, with every joint
/// loaded at `rig_sample_frames`. Throws NothingToClean if there are no legs, and Error if `options` do not fit.
/// The messages leave it to the caller to put the file's name in front.
[[nodiscard]] Rig find_rig(const Skeleton& skeleton, const std::vector<Clip>& samples, const RigOptions& options = {},
                           const SkinReader& read_skin = {});

/// `character` with the leg length that it has in the rest pose of `skeleton`, which has the same joints as its own.
[[nodiscard]] Character resized(Character character, const Skeleton& skeleton, const RigOptions& options);

}  // namespace footplant
