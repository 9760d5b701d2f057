#include "footplant/io/fbx/assimp_view.h"

#include <algorithm>
#include <set>

#include "footplant/io/fbx/extract.h"
#include "footplant/io/fbx/inherit.h"
#include "footplant/io/fbx/layers.h"
#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

/// What is wrong with a joint in any take, as the end of a sentence. Empty if nothing is.
std::string_view joint_trouble(const Scene& scene, int joint) {
    const Model& model = scene.models[joint];
    const auto is_namesake = [&](const Joint& other) { return other.name == scene.skeleton[joint].name; };
    if (model.is_damaged) {
        return "has a value that is not a number";
    }
    if (model.has_pivots) {
        return "has a pivot";
    }
    if (!model.post_inverse.vec().isZero()) {
        return "has a post-rotation";
    }
    if (model.has_idle_rotation_space) {
        return "has a pre-rotation or a rotation order that is switched off";
    }
    if (std::ranges::count_if(scene.skeleton.joints, is_namesake) > 1) {
        return "shares its name with another node";
    }
    return {};
}

/// Assimp drops the keys outside the range that `stack` declares, and may abort if that leaves a curve with none.
bool outruns_range(const Curve& curve, const Stack& stack, std::span<const Tick> ticks) {
    if (!stack.has_range()) {
        return false;
    }
    const auto first = std::ranges::lower_bound(curve.times(), stack.start);
    if (first == curve.times().end() || *first > stack.stop) {
        return true;
    }
    const Tick frame = ticks.size() > 1 ? ticks[1] - ticks[0] : 0;
    return !curve.is_flat() && (std::max(curve.times().front(), ticks.front()) + frame < stack.start ||
                                std::min(curve.times().back(), ticks.back()) - frame > stack.stop);
}

std::string_view curve_trouble(const Curve& curve, const Stack& stack, std::span<const Tick> ticks) {
    constexpr float largest = 1e6;  // Assimp adds a key for every half turn between two.
    if (!std::all_of(curve.values().begin(), curve.values().end(), [](float one) { return std::abs(one) < largest; })) {
        return "has a key that is huge or not a number";
    }
    if (curve.bends_at(ticks)) {
        return "has cubic or stepped keys that are not on every frame";
    }
    if (outruns_range(curve, stack, ticks)) {
        return "has keys outside the declared range";
    }
    return {};
}

std::string_view value_trouble(const Scene& scene, const Subject& subject, const LayeredValue& value,
                               std::span<const Tick> ticks) {
    constexpr double unseen = 1e-4;
    const Stack& stack = scene.stacks[subject.stack];
    if (value.is_layered() || value.base().layer != stack.layers.front()) {
        return "is animated on a layer above the base";
    }
    for (int axis = 0; axis < 3 && value.base().driver != nullptr; ++axis) {
        if (const Curve* curve = scene.keyed_curve(value.base().driver->curve_node, axis)) {
            if (const std::string_view trouble = curve_trouble(*curve, stack, ticks); !trouble.empty()) {
                return trouble;
            }
        }
    }
    const Limits& limits = scene.models[subject.joint].limits[subject.part];
    for (const Vec3& sample : value.base().values.values) {
        if (!is_sound(sample)) {
            return "has a value that is not a number";
        }
        if (!(limits.clamp(sample) - sample).isZero(unseen)) {
            return "is held back by its limits";
        }
        if (subject.part == scaling && sample.minCoeff() <= 0 && sample.maxCoeff() >= 0) {
            return "is mirrored or flattened along an axis";
        }
    }
    return {};
}

std::string take_trouble(const Scene& scene, const Take& take, const std::vector<int>& joints) {
    const std::vector<Tick> ticks = take.ticks();
    const std::string in_take = " in take " + excerpt(take.info.name);
    std::vector<Track> scales(scene.models.size());
    for (const int joint : joints) {
        for (const Part part : parts) {
            const Subject subject{take.stack, joint, part};
            const LayeredValue value(scene, subject, ticks);
            if (const std::string_view trouble = value_trouble(scene, subject, value, ticks); !trouble.empty()) {
                return "joint " + excerpt(scene.skeleton[joint].name) + " " + std::string(trouble) + in_take;
            }
            if (part == scaling) {
                scales[joint].scale = value.base().values;
            }
        }
    }
    return needs_folding(scene, joints, scales) ? "scale is not inherited in the plain way" + in_take : "";
}

/// Whether Assimp needs this record, found within one that it needs, to place a node or to time a take.
bool bears_on_motion(const Tree& tree, NodeId node) {
    // Assimp makes no use of the attributes of keys.
    static const std::set<std::string_view> records = {"FBXVersion",   "ObjectType", "PropertyTemplate",
                                                       "Properties70", "KeyTime",    "KeyValueFloat"};
    static const std::set<std::string_view> properties = {"Lcl Translation",
                                                          "Lcl Rotation",
                                                          "Lcl Scaling",
                                                          "PreRotation",
                                                          "PostRotation",
                                                          "RotationOrder",
                                                          "RotationActive",
                                                          "RotationOffset",
                                                          "RotationPivot",
                                                          "ScalingOffset",
                                                          "ScalingPivot",
                                                          "InheritType",
                                                          "LocalStart",
                                                          "LocalStop",
                                                          "TimeMode",
                                                          "CustomFrameRate",
                                                          "d|X",
                                                          "d|Y",
                                                          "d|Z"};
    return tree.name(node) == "P" ? properties.contains(tree.first_value(node).bytes)
                                  : records.contains(tree.name(node));
}

void add_driver(const Scene& scene, const Driver* driver, std::set<NodeId>& records, InflatedArrays& keys) {
    if (driver == nullptr) {
        return;
    }
    const CurveNode& curve_node = scene.curve_nodes[driver->curve_node];
    records.insert({curve_node.node, driver->layer_link, driver->joint_link});
    for (const Link& channel : curve_node.channels) {
        // Assimp crashes on a curve with no keys.
        if (channel.exists() && !scene.curve(channel.index).times().empty()) {
            const NodeId node = scene.curves[channel.index].node;
            const Curve& curve = scene.curve(channel.index);
            records.insert({node, channel.record});
            keys[scene.tree.child(node, "KeyTime")] = std::as_bytes(std::span(curve.times()));
            keys[scene.tree.child(node, "KeyValueFloat")] = std::as_bytes(std::span(curve.values()));
        }
    }
}

/// The file with no other objects and connections than `records`.
std::string file_with(const Tree& tree, const std::set<NodeId>& records, const InflatedArrays& keys) {
    const auto section = [&](std::string_view name) { return tree.child(whole_file, name); };
    const std::array lists = {section("Objects"), section("Connections")};
    const auto kept = [&](NodeId parent) -> std::vector<NodeId> {
        if (parent == whole_file) {
            std::set sections = {section("FBXHeaderExtension"), section("GlobalSettings"), section("Definitions"),
                                 lists[0], lists[1]};
            sections.erase(no_node);
            return {sections.begin(), sections.end()};
        }
        if (std::ranges::count(lists, parent) > 0) {
            return {records.upper_bound(parent), records.lower_bound(tree.nodes[parent].after)};
        }
        std::vector<NodeId> children = tree.children(parent);
        std::erase_if(children, [&](NodeId child) { return !bears_on_motion(tree, child); });
        return children;
    };
    return extract(tree, kept, keys);
}

}  // namespace

std::string assimp_blind_spot(const Scene& scene, const std::vector<Take>& takes, const std::vector<int>& essential) {
    if (scene.ticks_per_second != usual_ticks_per_second) {
        return "times are in the unit of FBX 2020";
    }
    const std::vector<int> joints = scene.skeleton.with_ancestors(essential);
    for (const int joint : joints) {
        if (const std::string_view trouble = joint_trouble(scene, joint); !trouble.empty()) {
            return "joint " + excerpt(scene.skeleton[joint].name) + " " + std::string(trouble);
        }
    }
    for (const Take& take : takes) {
        if (std::string trouble = take_trouble(scene, take, joints); !trouble.empty()) {
            return trouble;
        }
    }
    return {};
}

AssimpView::AssimpView(const Scene& scene, const std::vector<Take>& takes, const std::vector<int>& essential)
    : scene_(&scene), takes_(&takes), joints_(scene.skeleton.with_ancestors(essential)) {
    const Tree& tree = scene.tree;
    std::map<std::pair<std::int64_t, std::int64_t>, NodeId> children;  // By the ids that a link joins.
    for (const int joint : joints_) {
        const int parent = scene.skeleton[joint].parent;
        children[{scene.models[joint].id, parent == no_joint ? 0 : scene.models[parent].id}] = scene.models[joint].node;
    }
    for (const Take& take : takes) {
        const Stack& stack = scene.stacks[take.stack];
        const Layer& base = scene.layers[stack.layers.front()];
        children[{base.id, tree.first_value(stack.node).integer}] = stack.node;
    }
    for (const NodeId record : tree.children(tree.child(whole_file, "Connections"))) {
        const Values values = tree.values(record);
        if (const auto child = children.find({values[1].integer, values[2].integer});
            child != children.end() && values[0].bytes == "OO") {
            links_.emplace(child->second, record);
        }
    }
}

AssimpInput AssimpView::input(int first, int end) const {
    const Scene& scene = *scene_;
    AssimpInput input{.extension = "fbx", .first_take = first};
    std::set<NodeId> records;
    InflatedArrays keys;
    const auto add_with_link = [&](NodeId object) {
        const auto link = links_.find(object);
        records.insert({object, link != links_.end() ? link->second : object});
    };
    for (const int joint : joints_) {
        add_with_link(scene.models[joint].node);
    }
    for (const Take& take : std::span(*takes_).subspan(first, end - first)) {
        const Stack& stack = scene.stacks[take.stack];
        const Layer& base = scene.layers[stack.layers.front()];
        add_with_link(stack.node);
        records.insert(base.node);
        for (const int joint : joints_) {
            for (const std::string_view property : part_names) {
                add_driver(scene, base.driver(joint, property), records, keys);
            }
        }
        input.takes.push_back({stack.name, stack.has_range() ? static_cast<double>(stack.start) / scene.ticks_per_second
                                                             : take.info.start_time});
    }
    input.rebuilt = file_with(scene.tree, records, keys);
    return input;
}

}  // namespace footplant::fbx
