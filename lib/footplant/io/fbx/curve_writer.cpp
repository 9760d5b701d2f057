#include "footplant/io/fbx/curve_writer.h"

#include <algorithm>

#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

/// Animatable, animated and user-defined: what Unity and Unreal import as a curve.
Record custom_property(const std::string& name) {
    return property_record(name, "Number", "A+U", {0.0});
}

}  // namespace

CurveWriter::CurveWriter(const Scene& scene)
    : scene_(&scene),
      patch_(scene.tree),
      objects_(scene.tree.child(whole_file, "Objects")),
      connections_(scene.tree.child(whole_file, "Connections")),
      last_id_(scene.last_id) {}

void CurveWriter::set_part(int layer, int joint, Part part, const ChannelKeys& keys, const Vec3& defaults) {
    if (std::ranges::any_of(keys, [](const std::vector<Key>& channel) { return !channel.empty(); })) {
        set_keys({layer,
                  joint,
                  std::string(part_names[part]),
                  std::string(curve_node_names[part]),
                  {channel_names.begin(), channel_names.end()},
                  defaults},
                 keys);
    }
}

void CurveWriter::set_custom(int layer, int joint, const std::string& name, const std::vector<Key>& keys) {
    custom_properties_[joint].insert(name);
    set_keys({layer, joint, name, name, {"d|" + name}}, {keys});
}

void CurveWriter::set_keys(const Target& target, const ChannelKeys& keys) {
    const Layer& layer = scene_->layers[target.layer];
    if (layer.takes > 1) {
        scene_->tree.fail_at(scene_->tree.nodes[layer.node].begin,
                             "several takes share one layer; bake the animation, and export it again");
    }
    const Driver* driver = layer.driver(target.joint, target.property);
    if (driver == nullptr) {
        add_curve_node(target, keys, nullptr);
        return;
    }
    const CurveNode& curve_node = scene_->curve_nodes[driver->curve_node];
    if (curve_node.layers > 1 || curve_node.targets.size() > 1) {
        detach(target, *driver);
        add_curve_node(target, keys, &curve_node);
        return;
    }
    for (std::size_t channel = 0; channel < target.channels.size(); ++channel) {
        const Link& link = curve_node.channels[channel];
        if (keys[channel].empty()) {
            continue;
        }
        if (link.exists() && scene_->curves[link.index].users == 1) {
            replace_keys(scene_->curves[link.index].node, keys[channel]);
            continue;
        }
        if (link.exists()) {
            patch_.remove(link.record);
        }
        add_curve(curve_node.id, target.channels[channel], keys[channel]);
    }
}

/// Takes a shared curve node away from `target`, and leaves it to its other users.
void CurveWriter::detach(const Target& target, const Driver& driver) {
    const CurveNode& curve_node = scene_->curve_nodes[driver.curve_node];
    if (curve_node.layers > 1 && curve_node.targets.size() > 1) {
        scene_->tree.fail_at(scene_->tree.nodes[curve_node.node].begin,
                             "joint " + excerpt(scene_->skeleton[target.joint].name) +
                                 " shares its curves with both other nodes and other takes; bake the animation, and "
                                 "export it again");
    }
    patch_.remove(curve_node.layers > 1 ? driver.layer_link : driver.joint_link);
}

/// Channels with no `keys` are as those of `original`, if there is one.
void CurveWriter::add_curve_node(const Target& target, const ChannelKeys& keys, const CurveNode* original) {
    const std::int64_t id = ++last_id_;
    const Properties stated(scene_->tree, original == nullptr ? no_node : original->node);
    Record defaults{"Properties70"};
    for (int channel = 0; channel < std::ssize(target.channels); ++channel) {
        const std::string& name = target.channels[channel];
        defaults.children.push_back(
            property_record(name, "Number", "A", {stated.number(name, target.defaults[channel])}));
    }
    patch_.append(
        objects_,
        {"AnimationCurveNode", {id, ObjectName{target.node_name, "AnimCurveNode"}, ""}, {std::move(defaults)}});
    patch_.append(connections_, connection_record(id, scene_->layers[target.layer].id));
    patch_.append(connections_, connection_record(id, scene_->models[target.joint].id, target.property));
    ++added_curve_nodes_;
    for (std::size_t channel = 0; channel < target.channels.size(); ++channel) {
        if (!keys[channel].empty()) {
            add_curve(id, target.channels[channel], keys[channel]);
        } else if (original != nullptr && original->channels[channel].exists()) {
            const NodeId curve = scene_->curves[original->channels[channel].index].node;
            patch_.append(connections_,
                          connection_record(scene_->tree.first_value(curve).integer, id, target.channels[channel]));
        }
    }
}

void CurveWriter::add_curve(std::int64_t curve_node, const std::string& channel, const std::vector<Key>& keys) {
    patch_.append(objects_, curve_record(++last_id_, keys));
    patch_.append(connections_, connection_record(last_id_, curve_node, channel));
    ++added_curves_;
}

void CurveWriter::replace_keys(NodeId curve, const std::vector<Key>& keys) {
    for (Record& array : key_records(keys, has_plain_attributes(scene_->tree, curve))) {
        if (const NodeId old = scene_->tree.child(curve, array.name); old != no_node) {
            patch_.replace(old, std::move(array));
        } else {
            patch_.append(curve, std::move(array));
        }
    }
}

void CurveWriter::add_to_count(NodeId parent, std::int32_t added) {
    if (const NodeId count = scene_->tree.child(parent, "Count"); count != no_node && added > 0) {
        const auto stated = static_cast<std::uint32_t>(scene_->tree.first_value(count).integer);
        patch_.replace(count, {"Count", {static_cast<std::int32_t>(stated + added)}});
    }
}

void CurveWriter::update_definitions() {
    const NodeId definitions = scene_->tree.child(whole_file, "Definitions");
    add_to_count(definitions, added_curves_ + added_curve_nodes_);
    for (const auto& [type, added] :
         {std::pair{"AnimationCurveNode", added_curve_nodes_}, std::pair{"AnimationCurve", added_curves_}}) {
        const NodeId definition = find_definition(scene_->tree, type);
        add_to_count(definition, added);
        if (definition == no_node && definitions != no_node && added > 0) {
            patch_.append(definitions, {"ObjectType", {type}, {{"Count", {added}}}});
        }
    }
}

std::optional<std::string> CurveWriter::finish() {
    for (const auto& [joint, names] : custom_properties_) {
        const NodeId model = scene_->models[joint].node;
        const NodeId list = scene_->tree.child(model, "Properties70");
        const Properties properties(scene_->tree, model);
        Record new_list{"Properties70"};
        for (const std::string& name : names) {
            if (const NodeId old = properties.own(name); old != no_node) {
                patch_.replace(old, custom_property(name));
            } else if (list != no_node) {
                patch_.append(list, custom_property(name));
            } else {
                new_list.children.push_back(custom_property(name));
            }
        }
        if (list == no_node) {
            patch_.append(model, std::move(new_list));
        }
    }
    update_definitions();
    return patch_.empty() ? std::nullopt : std::optional(patch_.bytes());
}

}  // namespace footplant::fbx
