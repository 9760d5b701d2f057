#pragma once

#include "footplant/core/motion/skin.h"
#include "footplant/io/fbx/scene.h"

namespace footplant::fbx {

/// See Document::read_skin.
void read_skin(const Scene& scene, SkinHull& hull);

}  // namespace footplant::fbx
