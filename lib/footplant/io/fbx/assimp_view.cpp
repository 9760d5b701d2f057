#include "footplant/io/fbx/assimp_view.h"

#include <algorithm>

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

/// Whether `curve` has keys for frames that lie more than a frame outside the range that `stack` declares.
bool outruns_range(const Curve& curve, const Stack& stack, std::span<const Tick> ticks) {
    if (curve.is_flat() || ticks.size() < 2 || (stack.start == 0 && stack.stop == 0)) {
        return false;
    }
    const Tick frame = ticks[1] - ticks[0];
    return std::max(curve.times().front(), ticks.front()) + frame < stack.start ||
           std::min(curve.times().back(), ticks.back()) - frame > stack.stop;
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

Record vector_property(std::string_view name, std::string_view type, const Vec3& value) {
    return property_record(std::string(name), std::string(type), "", {value.x(), value.y(), value.z()});
}

/// Builds the copy. Joints and takes go by their numbers, since Assimp alters some names and merges others.
class CopyBuilder {
public:
    explicit CopyBuilder(const Scene& scene) : scene_(&scene), last_id_(scene.skeleton.size()) {}

    static std::string joint_name(int joint) { return "joint" + std::to_string(joint); }

    void add_joint(int joint) {
        const Model& model = scene_->models[joint];
        Record properties{"Properties70"};
        for (const Part part : parts) {
            properties.children.push_back(vector_property(part_names[part], part_names[part], model.rest[part]));
        }
        properties.children.push_back(vector_property("PreRotation", "Vector3D", model.pre_angles));
        properties.children.push_back(
            property_record("RotationOrder", "enum", "", {static_cast<std::int32_t>(model.order)}));
        add_object("Model", id_of(joint), {joint_name(joint), "Model"}, std::move(properties));
        connections_.children.push_back(connection_record(id_of(joint), id_of(scene_->skeleton[joint].parent)));
    }

    AssimpTake add_take(const Take& take, const std::vector<int>& joints) {
        const std::vector<Tick> ticks = take.ticks();
        const std::int64_t stack = ++last_id_;
        const std::int64_t layer = ++last_id_;
        std::string name = "take" + std::to_string(take.stack);
        const Record range{"Properties70",
                           {},
                           {property_record("LocalStart", "KTime", "", {Tick{0}}),
                            property_record("LocalStop", "KTime", "", {ticks.back() - ticks.front() + 1})}};
        add_object("AnimationStack", stack, {name, "AnimStack"}, range);
        add_object("AnimationLayer", layer, {"", "AnimLayer"}, {"Properties70"});
        connections_.children.push_back(connection_record(layer, stack));
        for (const int joint : joints) {
            for (const Part part : parts) {
                add_curves({take.stack, joint, part}, ticks, layer);
            }
        }
        return {std::move(name), take.info.start_time};
    }

    std::string finish() {
        constexpr std::int32_t version = 7500;
        constexpr std::int32_t thirty_fps = 6;
        const Record rate{"Properties70", {}, {property_record("TimeMode", "enum", "", {thirty_fps})}};
        std::vector<Record> records = {{"FBXHeaderExtension", {}, {{"FBXVersion", {version}}}},
                                       {"GlobalSettings", {}, {rate}}};
        records.push_back(std::move(objects_));
        records.push_back(std::move(connections_));
        return binary_file(records);
    }

private:
    static std::int64_t id_of(int joint) { return joint + 1; }

    void add_object(std::string type, std::int64_t id, ObjectName name, Record properties) {
        objects_.children.push_back({std::move(type), {id, std::move(name), ""}, {std::move(properties)}});
    }

    /// A curve that moves gets a key on every frame: between keys, Assimp's rotations take another way than FBX's.
    void add_curves(const Subject& subject, const std::vector<Tick>& ticks, std::int64_t layer) {
        const LayeredValue value(*scene_, subject, ticks);
        const Channel<Vec3>& samples = value.base().values;
        if (value.base().driver == nullptr && subject.part != rotation) {
            return;
        }
        const std::int64_t curve_node = ++last_id_;
        add_object("AnimationCurveNode", curve_node, {std::string(curve_node_names[subject.part]), "AnimCurveNode"},
                   {"Properties70"});
        connections_.children.push_back(connection_record(curve_node, layer));
        connections_.children.push_back(
            connection_record(curve_node, id_of(subject.joint), std::string(part_names[subject.part])));
        // Assimp drops a take in which every curve has one key.
        std::vector<Key> keys(samples.is_constant() ? std::min<std::size_t>(2, ticks.size()) : ticks.size());
        for (int axis = 0; axis < 3; ++axis) {
            for (int frame = 0; frame < std::ssize(keys); ++frame) {
                keys[frame] = {ticks[frame] - ticks.front(), static_cast<float>(samples[frame][axis])};
            }
            objects_.children.push_back(curve_record(++last_id_, keys));
            connections_.children.push_back(connection_record(last_id_, curve_node, std::string(channel_names[axis])));
        }
    }

    const Scene* scene_;
    std::int64_t last_id_;
    Record objects_{"Objects"};
    Record connections_{"Connections"};
};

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

AssimpInput assimp_input(const Scene& scene, const std::vector<Take>& takes, const std::vector<int>& essential) {
    const std::vector<int> joints = scene.skeleton.with_ancestors(essential);
    AssimpInput input{.extension = "fbx"};
    CopyBuilder copy(scene);
    for (int joint = 0; joint < scene.skeleton.size(); ++joint) {
        input.node_names.push_back(CopyBuilder::joint_name(joint));
    }
    for (const int joint : joints) {
        copy.add_joint(joint);
    }
    for (const Take& take : takes) {
        input.takes.push_back(copy.add_take(take, joints));
    }
    input.rebuilt = copy.finish();
    return input;
}

}  // namespace footplant::fbx
