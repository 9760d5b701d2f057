#pragma once

#include <string>
#include <vector>

#include "footplant/io/gltf/animation.h"

namespace footplant::gltf {

/// Writes the file with its changed samplers. Their keys are added, to the binary chunk of a GLB or else as an embedded
/// buffer, and no byte of the old buffers changes: other samplers, or other files, may share them.
void write_patched(const Asset& asset, const Nodes& nodes, const std::vector<Animation>& animations,
                   const ByteSink& sink);

}  // namespace footplant::gltf
