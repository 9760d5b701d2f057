#pragma once

// What Assimp can be trusted with, and the part of the file that it is given.

#include "footplant/io/fbx/takes.h"

namespace footplant::fbx {

/// As Document::assimp_blind_spot.
[[nodiscard]] std::string assimp_blind_spot(const Scene& scene, const std::vector<Take>& takes,
                                            const std::vector<int>& essential);

/// The file's own records of some joints, their ancestors and their curves. The rest is cut away, so that Assimp spends
/// no time on meshes and textures.
class AssimpView {
public:
    /// The scene and the takes must outlive this.
    AssimpView(const Scene& scene, const std::vector<Take>& takes, const std::vector<int>& essential);

    /// With the takes from `first` up to `end`.
    [[nodiscard]] AssimpInput input(int first, int end) const;

private:
    const Scene* scene_;
    const std::vector<Take>* takes_;
    std::vector<int> joints_;
    std::map<NodeId, NodeId> links_;  ///< The connection of a joint to its parent, and of a stack to its base layer.
};

}  // namespace footplant::fbx
