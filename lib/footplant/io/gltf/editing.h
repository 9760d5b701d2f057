#pragma once

#include "footplant/core/motion/edits.h"
#include "footplant/io/gltf/animation.h"

namespace footplant::gltf {

/// Whether a value is finite and of a sane size, and a rotation has a length to normalise.
[[nodiscard]] bool is_usable(const Value& value, Property property);

/// Replaces the samplers that `edit` changes. Each new one has a key at every frame, and at each of the old keys that
/// lie between frames. Steps stay steps; all else is linear.
void apply_edit(const TrackEdit& edit, const Joint& joint, Animation& animation);

}  // namespace footplant::gltf
