#include "footplant/io/gltf/mesh.h"

#include <algorithm>

#include "footplant/io/gltf/accessor.h"

namespace footplant::gltf {
namespace {

/// The bones of a skin, in its order.
struct BoundBones {
    std::vector<int> joints;
    std::vector<WorldTransform> from_mesh;
};

Vec3 head_of(const Element& element) {
    return {element[0], element[1], element[2]};
}

/// Empty if none of them carries vertices that are wanted.
BoundBones bones_of(const Asset& asset, const Nodes& nodes, const Json& skin, const SkinHull& hull) {
    BoundBones bones;
    const Json list = skin["joints"];
    for (std::size_t bone = 0; bone < list.size(); ++bone) {
        bones.joints.push_back(nodes.joint_of[list.at(bone).whole_below(nodes.joint_of.size())]);
    }
    if (std::ranges::none_of(bones.joints, [&](int joint) { return hull.role(joint) == SkinRole::carries; })) {
        return {};
    }
    bones.from_mesh.resize(list.size());
    if (const Json index = skin["inverseBindMatrices"]; index.exists()) {
        const Accessor matrices(asset, asset.json()["accessors"].at(index), matrix_width);
        for (std::size_t bone = 0; bone < std::min(list.size(), matrices.size()); ++bone) {
            const auto column = [&](int i) { return head_of(matrices.at(bone, 4 * i)); };
            bones.from_mesh[bone].basis << column(0), column(1), column(2);
            bones.from_mesh[bone].position = column(3);
        }
    }
    return bones;
}

/// A primitive with no skin is carried by the one of `bones`. Only its first four weights are read.
void read_primitive(const Asset& asset, const Json& primitive, const BoundBones& bones, bool is_skinned,
                    SkinHull& hull) {
    const auto attribute = [&](const char* name, int width) {
        const Json accessor = asset.json()["accessors"].at(primitive["attributes"][name]);
        if (!accessor["bufferView"].exists()) {
            accessor.fail("is compressed or empty");
        }
        return Accessor(asset, accessor, width, Integers::as_stated);
    };
    const Accessor points = attribute("POSITION", 3);
    const Accessor indices = is_skinned ? attribute("JOINTS_0", 4) : Accessor({0, 0, 0, 0}, 4);
    const Accessor weights = is_skinned ? attribute("WEIGHTS_0", 4) : Accessor({1, 0, 0, 0}, 4);
    const std::size_t size = is_skinned ? std::min({points.size(), indices.size(), weights.size()}) : points.size();
    const auto is_wanted = [&](float bone) {
        return bone >= 0 && bone < static_cast<float>(bones.joints.size()) &&
               hull.role(bones.joints[static_cast<std::size_t>(bone)]) != SkinRole::none;
    };
    SkinVertex vertex;
    for (std::size_t i = 0; i < size; ++i) {
        const Element own = indices[is_skinned ? i : 0];
        if (std::ranges::none_of(own, is_wanted)) {
            continue;
        }
        const Element shares = weights[is_skinned ? i : 0];
        const Vec3 point = head_of(points[i]);
        vertex.clear();
        for (std::size_t n = 0; n < own.size(); ++n) {
            if (shares[n] > 0 && is_wanted(own[n])) {
                const auto bone = static_cast<std::size_t>(own[n]);
                vertex.push_back({bones.joints[bone], shares[n], bones.from_mesh[bone].to_world(point)});
            }
        }
        hull.add(vertex);
    }
}

}  // namespace

void read_skin(const Asset& asset, const Nodes& nodes, SkinHull& hull) {
    // Nodes may share a mesh without end, and a file's own size is all the work that it may ask for.
    std::size_t allowance = asset.size();
    for (int joint = 0; joint < nodes.skeleton.size(); ++joint) {
        const Json node = asset.json()["nodes"].at(nodes.node_of[joint]);
        const bool is_skinned = node["skin"].exists();
        if (!node["mesh"].exists() || (!is_skinned && hull.role(joint) != SkinRole::carries)) {
            continue;
        }
        const BoundBones bones = is_skinned ? bones_of(asset, nodes, asset.json()["skins"].at(node["skin"]), hull)
                                            : BoundBones{{joint}, {{}}};
        const Json primitives = asset.json()["meshes"].at(node["mesh"])["primitives"];
        for (std::size_t i = 0; i < primitives.size() && !bones.joints.empty(); ++i) {
            const Json primitive = primitives.at(i);
            const Json count = asset.json()["accessors"].at(primitive["attributes"]["POSITION"])["count"];
            allowance -= std::min(allowance, count.whole_below(allowance) + 1);
            read_primitive(asset, primitive, bones, is_skinned, hull);
        }
    }
}

}  // namespace footplant::gltf
