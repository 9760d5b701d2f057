#include "footplant/io/gltf/nodes.h"

#include <algorithm>

#include "footplant/io/limits.h"

namespace footplant::gltf {
namespace {

/// Returns false if the matrix has a shear, which `rest` cannot hold.
bool decompose(const Eigen::Matrix4d& matrix, Transform& rest) {
    constexpr double tolerance = 1e-4;
    const Mat3 basis = matrix.topLeftCorner<3, 3>();
    rest.translation = matrix.col(3).head<3>();
    rest.scale = basis.colwise().norm();
    rest.scale.x() *= basis.determinant() < 0 ? -1 : 1;
    Mat3 turn;
    for (int axis = 0; axis < 3; ++axis) {
        turn.col(axis) = unit_or(basis.col(axis), Vec3::Unit(axis)) * (rest.scale[axis] < 0 ? -1 : 1);
    }
    rest.rotation = Quat(turn).normalized();
    return (rest.rotation.toRotationMatrix() * rest.scale.asDiagonal() - basis).norm() <= tolerance * basis.norm();
}

void add_joint(const Json& node, int parent, Nodes& nodes) {
    Joint joint{.name = std::string(node["name"].text()),
                .parent = parent,
                .is_prop = node["mesh"].exists() || node["camera"].exists() ||
                           node["extensions"]["KHR_lights_punctual"].exists()};
    bool is_sheared = false;
    if (node["matrix"].exists()) {
        Eigen::Matrix4d matrix;
        node["matrix"].read_numbers({matrix.data(), Eigen::Matrix4d::SizeAtCompileTime});
        is_sheared = !decompose(matrix, joint.rest);
        // glTF forbids animating a node that has a matrix.
        joint.can_translate = {};
        joint.rotation_channels = 0;
    } else {
        Quat& rotation = joint.rest.rotation;
        node["translation"].read_numbers({joint.rest.translation.data(), 3});
        node["rotation"].read_numbers({rotation.coeffs().data(), 4});
        node["scale"].read_numbers({joint.rest.scale.data(), 3});
        rotation = rotation.squaredNorm() > 0 ? rotation.normalized() : Quat::Identity();
    }
    nodes.skeleton.joints.push_back(std::move(joint));
    nodes.is_sheared.push_back(is_sheared);
}

/// By node.
std::vector<std::vector<int>> read_children(const Json& list, std::vector<bool>& has_parent) {
    std::vector<std::vector<int>> children(list.size());
    for (std::size_t node = 0; node < children.size(); ++node) {
        const Json indices = list.at(node)["children"];
        for (std::size_t place = 0; place < indices.size(); ++place) {
            const std::size_t child = indices.at(place).whole_below(children.size());
            if (has_parent[child]) {
                list.at(child).fail("has more than one parent; export the file again");
            }
            has_parent[child] = true;
            children[node].push_back(static_cast<int>(child));
        }
    }
    return children;
}

/// A node that moves a skin is a bone, even if it also carries a mesh.
void mark_bones(const Json& skins, Nodes& nodes) {
    for (std::size_t skin = 0; skin < skins.size(); ++skin) {
        const Json bones = skins.at(skin)["joints"];
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            nodes.skeleton.joints[nodes.joint_of[bones.at(bone).whole_below(nodes.joint_of.size())]].is_prop = false;
        }
    }
}

}  // namespace

Nodes read_nodes(const Json& root) {
    const Json list = root["nodes"];
    if (list.size() > limits::joints) {
        list.fail("has more than the limit of " + std::to_string(limits::joints) + " nodes");
    }
    std::vector<bool> has_parent(list.size());
    const std::vector<std::vector<int>> children = read_children(list, has_parent);

    struct Waiting {
        int node;
        int parent;
        int depth;
    };
    std::vector<Waiting> waiting;
    for (auto node = static_cast<int>(list.size()); node-- > 0;) {
        if (!has_parent[node]) {
            waiting.push_back({node, no_joint, 1});
        }
    }
    Nodes nodes{.skeleton = {.declared_up = Axis::plus_y}, .joint_of = std::vector<int>(list.size(), no_joint)};
    while (!waiting.empty()) {
        const auto [node, parent, depth] = waiting.back();
        waiting.pop_back();
        if (depth > limits::depth) {
            list.at(node).fail("lies deeper than the limit of " + std::to_string(limits::depth) + " nodes");
        }
        nodes.joint_of[node] = nodes.skeleton.size();
        nodes.node_of.push_back(node);
        add_joint(list.at(node), parent, nodes);
        for (auto child = children[node].rbegin(); child != children[node].rend(); ++child) {
            waiting.push_back({*child, nodes.joint_of[node], depth + 1});
        }
    }
    const auto unreached = std::find(nodes.joint_of.begin(), nodes.joint_of.end(), no_joint);
    if (unreached != nodes.joint_of.end()) {
        list.at(unreached - nodes.joint_of.begin()).fail("hangs from a loop of nodes; export the file again");
    }
    mark_bones(root["skins"], nodes);
    return nodes;
}

}  // namespace footplant::gltf
