#pragma once

#include "footplant/core/motion/edits.h"
#include "footplant/io/fbx/takes.h"

namespace footplant::fbx {

/// The bytes of the scene's file with `edits` made, or nothing if they change no value. A changed channel gets a linear
/// key on every frame of its take, and keeps its keys outside it. Throws Error if layers hide a change.
[[nodiscard]] std::optional<std::string> apply_edits(const Scene& scene, const std::vector<Take>& takes,
                                                     const Edits& edits);

}  // namespace footplant::fbx
