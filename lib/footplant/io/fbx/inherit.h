#pragma once

// Turns FBX's three ways of inheriting scale into the plain product of local transforms that a Clip stands for.

#include "footplant/core/motion/clip.h"
#include "footplant/io/fbx/scene.h"

namespace footplant::fbx {

/// Whether the plain product of the tracks of `joints` (sorted, with their ancestors) would misplace any node.
[[nodiscard]] bool needs_folding(const Scene& scene, const std::vector<int>& joints, const std::vector<Track>& tracks);

/// Changes the translations and scales of `joints` so that the plain product puts each where FBX does. A joint whose
/// uneven scale does not shear its children gives it up to their translations, so that they can turn freely.
/// The result has, by joint and frame, the matrix that takes a change of the new translation to one of the stored.
std::vector<std::vector<Mat3>> fold_inheritance(const Scene& scene, const std::vector<int>& joints, int frames,
                                                std::vector<Track>& tracks);

}  // namespace footplant::fbx
