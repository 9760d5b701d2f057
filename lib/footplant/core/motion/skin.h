// The few vertices of a mesh that can be its lowest, however its bones are turned.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "footplant/core/motion/kinematics.h"

namespace footplant {

/// A bone's share in a vertex.
struct BoneWeight {
    int joint = no_joint;
    double weight = 0;
    Vec3 offset = Vec3::Zero();  ///< Where the vertex is in that joint's frame.
};

/// The strongest bone is first, and the weights add up to one.
using SkinVertex = std::vector<BoneWeight>;
using Skin = std::vector<SkinVertex>;

/// The part of a skin that a bone has in what is being read.
enum class SkinRole : std::uint8_t {
    none,
    blends,  ///< It may have a lesser share in a vertex.
    carries  ///< The vertices that it moves most are wanted.
};

/// Is shown the vertices of a mesh, and keeps those that lie furthest out from each bone in about a hundred
/// directions. So its memory, and all later work, do not grow with the mesh.
class SkinHull {
public:
    /// `roles` are by joint.
    explicit SkinHull(std::vector<SkinRole> roles) : roles_(std::move(roles)) {}

    [[nodiscard]] SkinRole role(int joint) const { return roles_[joint]; }
    /// `vertex` has those of its bones that have a role, in any order, with their shares of its whole weight. It is
    /// left sorted.
    void add(SkinVertex& vertex);
    [[nodiscard]] Skin skin() const;

private:
    struct Outermost {
        std::vector<double> reaches;  ///< By direction, as are the vertices.
        Skin vertices;
    };

    std::vector<SkinRole> roles_;
    std::map<int, Outermost> outermost_;  ///< By joint.
};

/// `pose` is by joint.
[[nodiscard]] Vec3 position_of(const SkinVertex& vertex, const std::vector<WorldTransform>& pose);

/// A skin that is laid out to be posed many times, several vertices at once.
class PackedSkin {
public:
    explicit PackedSkin(const Skin& skin);

    /// The least height of any vertex, when heights are measured along `up`.
    [[nodiscard]] double least_height(const std::vector<WorldTransform>& pose, const Vec3& up = Vec3::UnitY());
    /// The first vertex that has it. The skin must not be empty.
    [[nodiscard]] int lowest_vertex(const std::vector<WorldTransform>& pose, const Vec3& up);

private:
    /// By joint, a row for each vertex: its offset times its weight, and that weight.
    std::map<int, Eigen::MatrixX4d> shares_;
    std::vector<double> heights_;  ///< By row, as they were last measured.
};

}  // namespace footplant
