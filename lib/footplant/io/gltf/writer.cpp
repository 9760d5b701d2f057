#include "footplant/io/gltf/writer.h"

#include <algorithm>

#include "footplant/io/gltf/json_patch.h"
#include "footplant/io/gltf/uri.h"

namespace footplant::gltf {
namespace {

using std::to_string;

/// New accessors of floats, all in one new buffer view.
class KeyStore {
public:
    KeyStore(std::size_t first_accessor, std::size_t view) : first_accessor_(first_accessor), view_(view) {}

    [[nodiscard]] const std::string& bytes() const { return bytes_; }
    [[nodiscard]] const std::vector<std::string>& accessors() const { return accessors_; }

    [[nodiscard]] std::string view(std::size_t buffer, std::size_t offset) const {
        return json_object({{"buffer", to_string(buffer)},
                            {"byteOffset", to_string(offset)},
                            {"byteLength", to_string(bytes_.size())}});
    }

    /// These return the index of the accessor, as JSON.
    std::string add_times(const KeyTimes& times) {
        auto known = std::ranges::find_if(
            times_, [&](const auto& entry) { return entry.first == times || *entry.first == *times; });
        if (known == times_.end()) {
            // glTF demands the bounds of key times.
            const std::string index = add(Accessor(*times, 1), {{"min", json_array({json_number(times->front())})},
                                                                {"max", json_array({json_number(times->back())})}});
            known = times_.emplace(times_.end(), times, index);
        }
        return known->second;
    }

    std::string add(const Accessor& values, std::vector<std::pair<std::string_view, std::string>> members = {}) {
        members.insert(members.begin(), {{"bufferView", to_string(view_)},
                                         {"byteOffset", to_string(bytes_.size())},
                                         {"componentType", to_string(static_cast<int>(Component::float32))},
                                         {"count", to_string(values.size())},
                                         {"type", json_string(type_name(values.width()))}});
        accessors_.push_back(json_object(members));
        for (std::size_t index = 0; index < values.size(); ++index) {
            const auto element = std::bit_cast<std::array<char, sizeof(Element)>>(values[index]);
            bytes_.append(element.data(), values.width() * sizeof(float));
        }
        return to_string(first_accessor_ + accessors_.size() - 1);
    }

private:
    std::size_t first_accessor_;
    std::size_t view_;
    std::string bytes_;
    std::vector<std::string> accessors_;
    std::vector<std::pair<KeyTimes, std::string>> times_;
};

std::string json_name(Interpolation interpolation) {
    return json_string(interpolation_names[static_cast<std::size_t>(interpolation)]);
}

std::string new_sampler(const Sampler& sampler, KeyStore& store) {
    return json_object({{"input", store.add_times(sampler.times)},
                        {"output", store.add(sampler.values)},
                        {"interpolation", json_name(sampler.interpolation)}});
}

std::string new_channel(std::size_t sampler, std::size_t node, Property property) {
    const std::string path = json_string(property_names[static_cast<std::size_t>(property)]);
    return json_object(
        {{"sampler", to_string(sampler)}, {"target", json_object({{"node", to_string(node)}, {"path", path}})}});
}

/// `source` is the animation in the parsed JSON, and `text` the same in the text.
void patch_animation(const Animation& animation, const Nodes& nodes, const Json& source, std::string_view text,
                     JsonPatch& patch, KeyStore& store) {
    const std::string_view sampler_list = JsonPatch::member(text, "samplers");
    const std::string_view channel_list = JsonPatch::member(text, "channels");
    const std::vector<std::string_view> samplers = JsonPatch::parts(sampler_list);
    const std::vector<std::string_view> channels = JsonPatch::parts(channel_list);
    std::vector<std::size_t> sampler_of(channels.size());
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        sampler_of[channel] = source["channels"].at(channel)["sampler"].whole_below(samplers.size());
    }
    std::size_t next_sampler = samplers.size();
    for (const auto& [target, property] : animation.properties) {
        if (!property.is_changed) {
            continue;
        }
        const Sampler& sampler = property.sampler;
        if (property.channel && std::count(sampler_of.begin(), sampler_of.end(), sampler_of[*property.channel]) == 1) {
            const std::string_view own = samplers[sampler_of[*property.channel]];
            patch.set(own, "input", store.add_times(sampler.times));
            patch.set(own, "output", store.add(sampler.values));
            if (!JsonPatch::member(own, "interpolation").empty()) {
                patch.set(own, "interpolation", json_name(sampler.interpolation));
            }
            continue;
        }
        patch.append(sampler_list, new_sampler(sampler, store));
        if (property.channel) {
            patch.set(channels[*property.channel], "sampler", to_string(next_sampler));
            sampler_of[*property.channel] = next_sampler;
        } else {
            patch.append(channel_list, new_channel(next_sampler, nodes.node_of[target.joint], target.property));
        }
        ++next_sampler;
    }
}

void patch_buffers(const Asset& asset, const KeyStore& store, JsonPatch& patch) {
    const std::string_view root = patch.root();
    const std::string_view accessors = JsonPatch::member(root, "accessors");
    const std::string_view views = JsonPatch::member(root, "bufferViews");
    const std::string_view buffers = JsonPatch::member(root, "buffers");
    for (const std::string& accessor : store.accessors()) {
        patch.append(accessors, accessor);
    }
    if (asset.has_binary_buffer()) {
        const std::size_t old_size = asset.chunks().binary.value_or("").size();
        const std::size_t offset = old_size + padding_after(old_size);
        patch.append(views, store.view(0, offset));
        patch.set(JsonPatch::parts(buffers).front(), "byteLength", to_string(offset + store.bytes().size()));
    } else {
        patch.append(views, store.view(asset.json()["buffers"].size(), 0));
        patch.append(buffers, json_object({{"byteLength", to_string(store.bytes().size())},
                                           {"uri", json_string(encode_data_uri(store.bytes()))}}));
    }
}

bool is_changed(const Animation& animation) {
    return std::ranges::any_of(animation.properties, [](const auto& entry) { return entry.second.is_changed; });
}

}  // namespace

void write_patched(const Asset& asset, const Nodes& nodes, const std::vector<Animation>& animations,
                   const ByteSink& sink) {
    if (std::ranges::none_of(animations, is_changed)) {
        sink(asset.bytes());
        return;
    }
    const Json& root = asset.json();
    JsonPatch patch(asset.chunks().json);
    KeyStore store(root["accessors"].size(), root["bufferViews"].size());
    const std::vector<std::string_view> texts = JsonPatch::parts(JsonPatch::member(patch.root(), "animations"));
    for (const Animation& animation : animations) {
        if (is_changed(animation)) {
            patch_animation(animation, nodes, root["animations"].at(animation.index), texts[animation.index], patch,
                            store);
        }
    }
    patch_buffers(asset, store, patch);
    const std::string json = patch.result();
    if (is_glb(asset.bytes())) {
        write_glb({json, asset.chunks().binary, asset.chunks().others},
                  asset.has_binary_buffer() ? std::string_view(store.bytes()) : "", sink);
    } else {
        sink(json);
    }
}

}  // namespace footplant::gltf
