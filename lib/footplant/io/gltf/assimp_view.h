#pragma once

// What Assimp can be trusted with, and the part of the file that it is given.

#include "footplant/io/document.h"
#include "footplant/io/gltf/animation.h"

namespace footplant::gltf {

/// As Document::assimp_blind_spot.
[[nodiscard]] std::string assimp_blind_spot(const Nodes& nodes, const std::vector<Animation>& animations,
                                            const std::vector<int>& essential);

/// A GLB of the file's own nodes, samplers and keys for the `essential` joints and their ancestors. Assimp reads no
/// mesh, no image and no URI. Nodes and animations are named by number, since glTF's names may be missing or repeated.
[[nodiscard]] AssimpInput assimp_input(const Asset& asset, const Nodes& nodes, const std::vector<Animation>& animations,
                                       const std::vector<int>& essential);

}  // namespace footplant::gltf
