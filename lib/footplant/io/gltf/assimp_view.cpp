#include "footplant/io/gltf/assimp_view.h"

#include <nlohmann/json.hpp>

#include "footplant/io/assimp_scene.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::gltf {
namespace {

/// Those of `keys` that `object` has, as they are.
nlohmann::json members_of(const Json& object, std::initializer_list<const char*> keys) {
    nlohmann::json kept = nlohmann::json::object();
    for (const char* key : keys) {
        if (const nlohmann::json* value = object[key].value()) {
            kept[key] = *value;
        }
    }
    return kept;
}

/// A file that grows by what is taken from another, with the indices between its parts brought up to date.
class GltfSubset {
public:
    explicit GltfSubset(const Asset& asset) : asset_(asset) {}

    void add_nodes(const Nodes& nodes, const std::vector<int>& joints) {
        for (const int joint : joints) {
            const std::size_t place = node_of_.size();
            node_of_[joint] = place;
            const Json source = asset_.json()["nodes"].at(nodes.node_of[joint]);
            json_["nodes"].push_back(members_of(source, {"matrix", "translation", "rotation", "scale"}));
            json_["nodes"].back()["name"] = std::to_string(joint);
            const int parent = nodes.skeleton[joint].parent;
            (parent == no_joint ? json_["scenes"][0]["nodes"] : json_["nodes"][node_of_.at(parent)]["children"])
                .push_back(place);
        }
    }

    void add_animation(const Animation& animation, const std::string& name) {
        const Json source = asset_.json()["animations"].at(animation.index);
        nlohmann::json copy = {{"name", name}};
        for (const auto& [target, property] : animation.properties) {
            if (!node_of_.contains(target.joint) || !property.channel) {
                continue;
            }
            const Json sampler = source["samplers"].at(source["channels"].at(*property.channel)["sampler"]);
            const std::string_view path = property_names[static_cast<std::size_t>(target.property)];
            copy["channels"].push_back({{"sampler", copy["samplers"].size()},
                                        {"target", {{"node", node_of_.at(target.joint)}, {"path", path}}}});
            copy["samplers"].push_back(members_of(sampler, {"interpolation"}));
            for (const char* side : {"input", "output"}) {
                copy["samplers"].back()[side] = add_accessor(sampler[side]);
            }
        }
        if (copy.contains("channels")) {
            json_["animations"].push_back(std::move(copy));
        }
    }

    [[nodiscard]] std::string glb() {
        json_["buffers"][0]["byteLength"] = binary_.size();
        std::string bytes;
        write_glb({json_.dump(), binary_}, "", [&](std::string_view piece) { bytes += piece; });
        return bytes;
    }

private:
    std::size_t add_accessor(const Json& index) {
        const Json source = asset_.json()["accessors"].at(index);
        const auto [known, is_new] = accessors_.try_emplace(source.value(), accessors_.size());
        if (is_new) {
            nlohmann::json copy = with_view(source, {"byteOffset", "componentType", "normalized", "count", "type"});
            if (const Json sparse = source["sparse"]; sparse.exists()) {
                copy["sparse"] = members_of(sparse, {"count"});
                copy["sparse"]["indices"] = with_view(sparse["indices"], {"byteOffset", "componentType"});
                copy["sparse"]["values"] = with_view(sparse["values"], {"byteOffset"});
            }
            json_["accessors"].push_back(std::move(copy));
        }
        return known->second;
    }

    /// `members_of`, and the buffer view if `object` has one.
    nlohmann::json with_view(const Json& object, std::initializer_list<const char*> keys) {
        nlohmann::json copy = members_of(object, keys);
        if (!object["bufferView"].exists()) {
            return copy;
        }
        const Json source = asset_.json()["bufferViews"].at(object["bufferView"]);
        const auto [known, is_new] = views_.try_emplace(source.value(), views_.size());
        if (is_new) {
            nlohmann::json view = members_of(source, {"byteLength", "byteStride"});
            view.update({{"buffer", 0}, {"byteOffset", binary_.size()}});
            json_["bufferViews"].push_back(std::move(view));
            binary_ += asset_.view_bytes(source);
            binary_.append(padding_after(binary_.size()), '\0');
            if (binary_.size() > limits::array_bytes) {
                throw AssimpFailure("the legs have too many keys to hold at once");
            }
        }
        copy["bufferView"] = known->second;
        return copy;
    }

    const Asset& asset_;
    nlohmann::json json_ = {{"asset", {{"version", "2.0"}}}, {"scene", 0}};
    std::string binary_;
    std::map<int, std::size_t> node_of_;  ///< By joint.
    std::map<const nlohmann::json*, std::size_t> accessors_;
    std::map<const nlohmann::json*, std::size_t> views_;
};

/// Empty for keys that Assimp reads rightly.
std::string_view kind_of_keys(const Sampler& sampler) {
    if (sampler.interpolation == Interpolation::cubic) {
        return "cubic";
    }
    if (sampler.has_steps()) {
        return "stepped";
    }
    return sampler.values.is_quantised() ? "quantised" : "";
}

}  // namespace

std::string assimp_blind_spot(const Nodes& nodes, const std::vector<Animation>& animations,
                              const std::vector<int>& essential) {
    const std::vector<int> joints = nodes.skeleton.with_ancestors(essential);
    std::size_t keys = 0;
    for (const Animation& animation : animations) {
        for (const auto& [target, property] : animation.properties) {
            if (!std::ranges::binary_search(joints, target.joint)) {
                continue;
            }
            if (const std::string_view kind = kind_of_keys(property.sampler); !kind.empty()) {
                return "joint " + excerpt(nodes.skeleton[target.joint].name) + " has " + std::string(kind) +
                       " keys in take " + excerpt(animation.name);
            }
            keys += property.sampler.times->size();
        }
    }
    for (const int joint : joints) {
        if (nodes.is_sheared[joint]) {
            return "joint " + excerpt(nodes.skeleton[joint].name) + " has a matrix with a shear";
        }
    }
    constexpr std::size_t bytes_per_key = 64;  // In our copy, and twice in Assimp.
    return keys * bytes_per_key > limits::array_bytes ? "the legs have too many keys to hold at once" : "";
}

AssimpInput assimp_input(const Asset& asset, const Nodes& nodes, const std::vector<Animation>& animations,
                         const std::vector<int>& essential) {
    AssimpInput input{.extension = "glb"};
    for (int joint = 0; joint < nodes.skeleton.size(); ++joint) {
        input.node_names.push_back(std::to_string(joint));
    }
    GltfSubset part(asset);
    part.add_nodes(nodes, nodes.skeleton.with_ancestors(essential));
    for (const Animation& animation : animations) {
        input.takes.push_back({.name = std::to_string(animation.index)});
        part.add_animation(animation, input.takes.back().name);
    }
    input.rebuilt = part.glb();
    return input;
}

}  // namespace footplant::gltf
