#include "footplant/io/fbx/scene.h"

#include <algorithm>

#include "footplant/error.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

enum class Type : std::uint8_t { other, model, stack, layer, curve_node, curve };

struct Object {
    Type type = Type::other;
    int index = no_object;
};

struct Connection {
    Object source;
    Object target;
    std::string_view property;
    NodeId record = no_node;

    [[nodiscard]] bool joins(Type from, Type to) const { return source.type == from && target.type == to; }
};

/// FBX 2020 may opt in to a coarser unit.
double read_ticks_per_second(const Tree& tree) {
    constexpr double coarse = 141120000;
    constexpr int first_header_with_choice = 1004;
    constexpr int usual_definition = 127;
    const NodeId header = tree.child(whole_file, "FBXHeaderExtension");
    const Value definition = tree.first_value(tree.child(tree.child(header, "OtherFlags"), "TCDefinition"));
    const bool has_choice =
        tree.first_value(tree.child(header, "FBXHeaderVersion")).integer >= first_header_with_choice;
    return has_choice && definition.is_number() && definition.integer != usual_definition ? coarse
                                                                                          : usual_ticks_per_second;
}

double read_frame_rate(const Properties& settings) {
    constexpr double ntsc = 1000.0 / 1001;
    constexpr int custom_mode = 14;
    constexpr std::array<double, 19> rates = {0,  120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
                                              25, 24,  1000, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};
    constexpr double slowest = 0.01;
    constexpr double fastest = 100'000;
    const std::int64_t mode = settings.integer("TimeMode", 0);
    if (mode == custom_mode) {
        const double rate = settings.number("CustomFrameRate", 0);
        return rate >= slowest && rate <= fastest ? rate : 0;
    }
    return mode >= 0 && mode < std::ssize(rates) ? rates[mode] : 0;
}

Layer read_layer(const Tree& tree, NodeId node, const Properties& type_template) {
    constexpr double percent = 100;
    const Properties properties(tree, node, &type_template);
    return {.id = tree.first_value(node).integer,
            .node = node,
            .blend = static_cast<Layer::Blend>(std::clamp<std::int64_t>(properties.integer("BlendMode", 0), 0, 2)),
            .weight = properties.number("Weight", percent) / percent,
            .muted = properties.flag("Mute"),
            .turns_by_channel = properties.flag("RotationAccumulationMode"),
            .adds_scale = properties.flag("ScaleAccumulationMode")};
}

Stack read_stack(const Tree& tree, NodeId node, const Properties& type_template) {
    const Properties properties(tree, node, &type_template);
    return {node, object_name(tree, node), properties.integer("LocalStart", 0), properties.integer("LocalStop", 0)};
}

/// Fills a scene from its tree.
class SceneReader {
public:
    explicit SceneReader(Scene& scene) : scene_(&scene), tree_(&scene.tree) {}

    void read() {
        for (const std::string_view section : {"Objects", "Connections"}) {
            if (tree_->child(whole_file, section) == no_node) {
                tree_->fail_at(tree_->bytes.size(), "there is no " + std::string(section) +
                                                        " section, so the file is cut short; copy or export it again");
            }
        }
        read_objects();
        const std::vector<Connection> connections = read_connections();
        read_hierarchy(connections);
        for (const Connection& connection : connections) {
            connect(connection);
        }
        for (const Connection& connection : connections) {
            if (connection.joins(Type::curve_node, Type::layer) && connection.property.empty()) {
                add_drivers(connection);
            }
        }
        for (Stack& stack : scene_->stacks) {
            std::erase_if(stack.layers,
                          [&](int index) { return scene_->layers[index].muted || !scene_->layers[index].has_members; });
        }
    }

private:
    void note_id(std::int64_t id) {
        constexpr std::int64_t headroom = std::int64_t{1} << 32;
        if (id < std::numeric_limits<std::int64_t>::max() - headroom) {
            scene_->last_id = std::max(scene_->last_id, id);
        }
    }

    template <typename Item>
    static Object add(Type type, std::vector<Item>& items, Item item) {
        items.push_back(std::move(item));
        return {type, static_cast<int>(items.size()) - 1};
    }

    void read_objects() {
        const Properties stack_template = template_of(*tree_, "AnimationStack");
        const Properties layer_template = template_of(*tree_, "AnimationLayer");
        const std::vector<NodeId> nodes = tree_->children(tree_->child(whole_file, "Objects"));
        objects_.reserve(nodes.size());
        for (const NodeId node : nodes) {
            const std::string_view type = tree_->name(node);
            const Value id = tree_->first_value(node);
            Object object;
            if (type == "AnimationCurve") {
                object = add(Type::curve, scene_->curves, {node});
            } else if (type == "AnimationCurveNode") {
                object = add(Type::curve_node, scene_->curve_nodes, {id.integer, node});
            } else if (type == "Model") {
                object = add(Type::model, model_nodes_, node);
            } else if (type == "AnimationLayer") {
                object = add(Type::layer, scene_->layers, read_layer(*tree_, node, layer_template));
            } else if (type == "AnimationStack") {
                object = add(Type::stack, scene_->stacks, read_stack(*tree_, node, stack_template));
            }
            note_id(id.integer);
            if (object.type != Type::other &&
                (id.kind != Value::Kind::integer || id.integer == 0 || !objects_.emplace(id.integer, object).second)) {
                tree_->damaged_at(tree_->nodes[node].begin, "an object has no id of its own");
            }
        }
    }

    Object object_of(const Value& id) {
        note_id(id.integer);
        const auto found = objects_.find(id.integer);
        return found == objects_.end() ? Object() : found->second;
    }

    /// Those between two objects that we read.
    std::vector<Connection> read_connections() {
        std::vector<Connection> connections;
        for (const NodeId record : tree_->children(tree_->child(whole_file, "Connections"))) {
            const Values values = tree_->values(record);
            if (values[0].bytes != "OO" && values[0].bytes != "OP") {
                continue;
            }
            if (values[1].kind != Value::Kind::integer || values[2].kind != Value::Kind::integer) {
                tree_->damaged_at(tree_->nodes[record].begin, "a connection does not name two objects");
            }
            const Connection connection{object_of(values[1]), object_of(values[2]), values[3].bytes, record};
            if (connection.source.type != Type::other && connection.target.type != Type::other) {
                connections.push_back(connection);
            }
        }
        return connections;
    }

    void read_hierarchy(const std::vector<Connection>& connections) {
        const auto count = static_cast<int>(model_nodes_.size());
        if (count > limits::joints) {
            throw Error(tree_->file + ": " + std::to_string(count) + " nodes are more than the limit of " +
                        std::to_string(limits::joints) + "; export the character alone");
        }
        std::vector<int> parents(count, no_object);
        for (const Connection& connection : connections) {
            if (connection.joins(Type::model, Type::model) && connection.property.empty()) {
                parents[connection.source.index] = connection.target.index;
            }
        }
        children_.resize(count);
        joint_of_model_.assign(count, no_joint);
        std::vector<int> roots;
        for (int model = 0; model < count; ++model) {
            (parents[model] == no_object ? roots : children_[parents[model]]).push_back(model);
        }
        const Properties model_template = template_of(*tree_, "Model");
        for (const int root : roots) {
            add_joints(root, no_joint, 1, model_template);
        }
        if (const auto lost = std::find(joint_of_model_.begin(), joint_of_model_.end(), no_joint);
            lost != joint_of_model_.end()) {
            const NodeId node = model_nodes_[lost - joint_of_model_.begin()];
            tree_->damaged_at(tree_->nodes[node].begin,
                              "the parents of node " + excerpt(object_name(*tree_, node)) + " form a loop");
        }
    }

    void add_joints(int model, int parent, int depth, const Properties& model_template) {
        if (depth > limits::depth) {
            tree_->damaged_at(tree_->nodes[model_nodes_[model]].begin,
                              "the hierarchy is deeper than the limit of " + std::to_string(limits::depth));
        }
        const int joint = scene_->skeleton.size();
        joint_of_model_[model] = joint;
        scene_->models.push_back(read_model(*tree_, model_nodes_[model], model_template));
        scene_->skeleton.joints.push_back(joint_of(*tree_, scene_->models.back(), parent));
        for (const int child : children_[model]) {
            add_joints(child, joint, depth + 1, model_template);
        }
    }

    void connect(const Connection& connection) {
        const int source = connection.source.index;
        const int target = connection.target.index;
        if (connection.joins(Type::curve, Type::curve_node)) {
            const auto* const name = std::find(channel_names.begin(), channel_names.end(), connection.property);
            Link& channel = scene_->curve_nodes[target].channels[(name - channel_names.begin()) % 3];
            if (!channel.exists()) {
                channel = {source, connection.record};
            }
            ++scene_->curves[source].users;
        } else if (connection.joins(Type::curve_node, Type::model)) {
            scene_->curve_nodes[source].targets.push_back(
                {{joint_of_model_[target], connection.record}, connection.property});
        } else if (connection.joins(Type::curve_node, Type::layer) && connection.property == "Weight") {
            scene_->layers[target].weight_node = source;
        } else if (connection.joins(Type::layer, Type::stack)) {
            std::vector<int>& layers = scene_->stacks[target].layers;
            if (std::find(layers.begin(), layers.end(), source) == layers.end()) {
                layers.push_back(source);
                ++scene_->layers[source].takes;
            }
        }
    }

    void add_drivers(const Connection& to_layer) {
        CurveNode& curve_node = scene_->curve_nodes[to_layer.source.index];
        ++curve_node.layers;
        scene_->layers[to_layer.target.index].has_members = true;
        for (const auto& [joint, property] : curve_node.targets) {
            scene_->layers[to_layer.target.index].drivers.emplace(
                std::pair(joint.index, property), Driver{to_layer.source.index, to_layer.record, joint.record});
        }
    }

    Scene* scene_;
    const Tree* tree_;
    std::unordered_map<std::int64_t, Object> objects_;
    std::vector<NodeId> model_nodes_;  ///< In the file's order, as are the next two.
    std::vector<std::vector<int>> children_;
    std::vector<int> joint_of_model_;
};

}  // namespace

const Driver* Layer::driver(int joint, std::string_view property) const {
    const auto found = drivers.find({joint, property});
    return found == drivers.end() ? nullptr : &found->second;
}

Scene::Scene(std::string bytes, std::string file)
    : tree(parse_tree(std::move(bytes), std::move(file))), ticks_per_second(read_ticks_per_second(tree)) {
    const Properties settings(tree, tree.child(whole_file, "GlobalSettings"));
    frame_rate = read_frame_rate(settings);
    if (const std::int64_t up = settings.integer("UpAxis", -1); up >= 0 && up < 3) {
        skeleton.declared_up = axis_along(static_cast<int>(up), settings.integer("UpAxisSign", 1) >= 0);
    }
    SceneReader(*this).read();
    decoded_.resize(curves.size());
}

const Curve& Scene::curve(int index) const {
    std::unique_lock lock(decoding_);
    if (!decoded_[index]) {
        lock.unlock();
        auto decoded = std::make_unique<Curve>(tree, curves[index].node, key_times(index), ticks_per_second);
        lock.lock();
        // Another thread may have been quicker, and be using its own.
        if (!decoded_[index]) {
            decoded_[index] = std::move(decoded);
        }
    }
    return *decoded_[index];
}

const std::vector<Tick>& Scene::key_times(int index) const {
    const NodeId node = curves[index].node;
    const std::string_view stored = tree.first_value(tree.child(node, "KeyTime")).bytes;
    const std::scoped_lock lock(decoding_);
    if (const auto known = key_times_.find(stored); known != key_times_.end()) {
        return known->second;
    }
    std::vector<Tick> times = read_key_times(tree, node);
    key_time_bytes_ += times.size() * sizeof(Tick);
    if (key_time_bytes_ > limits::array_bytes) {
        tree.fail_at(tree.nodes[node].begin, "the file has more keys than the limit; export fewer takes to a file");
    }
    return key_times_.emplace(stored, std::move(times)).first->second;
}

const Curve* Scene::keyed_curve(int curve_node, int channel) const {
    const Link& link = curve_nodes[curve_node].channels[channel];
    return link.exists() && !curve(link.index).times().empty() ? &curve(link.index) : nullptr;
}

}  // namespace footplant::fbx
