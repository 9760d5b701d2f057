#pragma once

#include "footplant/core/motion/skin.h"
#include "footplant/io/gltf/asset.h"
#include "footplant/io/gltf/nodes.h"

namespace footplant::gltf {

/// See Document::read_skin.
void read_skin(const Asset& asset, const Nodes& nodes, SkinHull& hull);

}  // namespace footplant::gltf
