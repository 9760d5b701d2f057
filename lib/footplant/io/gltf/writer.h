#pragma once

#include <string>
#include <vector>

#include "footplant/io/gltf/animation.h"

namespace footplant::gltf {

/// Writes the file with its changed samplers. Their keys are added, to the binary chunk of a GLB or else as an embedded
/// buffer, and no byte of the old buffers changes: other samplers, or other files, may share them.
void write_patched(const Asset& asset, const Nodes& nodes, const std::vector<Animation>& animations,
                   const ByteSink& sink);

/// A GLB that has only `joints` (sorted, with all their ancestors) and their keys, which must be linear. Nodes and
/// animations are named by their index as a joint and as a take.
[[nodiscard]] std::string write_skeleton_only(const Skeleton& skeleton, const std::vector<int>& joints,
                                              const std::vector<Animation>& animations);

}  // namespace footplant::gltf
