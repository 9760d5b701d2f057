#pragma once

#include <vector>

#include "footplant/core/motion/skeleton.h"
#include "footplant/io/gltf/json.h"

namespace footplant::gltf {

/// The nodes of a file, reordered so that parents come first.
struct Nodes {
    Skeleton skeleton;
    std::vector<int> joint_of;     ///< By node.
    std::vector<int> node_of;      ///< By joint.
    std::vector<bool> is_sheared;  ///< By joint: its matrix is no product of translation, rotation and scale.
};

[[nodiscard]] Nodes read_nodes(const Json& root);

}  // namespace footplant::gltf
