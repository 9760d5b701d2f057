#pragma once

// What Assimp can be trusted with, and the copy of the file that it is given.

#include "footplant/io/fbx/takes.h"

namespace footplant::fbx {

/// As Document::assimp_blind_spot.
[[nodiscard]] std::string assimp_blind_spot(const Scene& scene, const std::vector<Take>& takes,
                                            const std::vector<int>& essential);

/// A file of just the `essential` joints, their ancestors and their curves. Assimp spends no time on meshes and
/// textures, and sees no record that we have not checked.
[[nodiscard]] AssimpInput assimp_input(const Scene& scene, const std::vector<Take>& takes,
                                       const std::vector<int>& essential);

}  // namespace footplant::fbx
