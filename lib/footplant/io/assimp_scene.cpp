#include "footplant/io/assimp_scene.h"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <cmath>
#include <map>
#include <span>

#include "footplant/io/text.h"

namespace footplant {
namespace {

/// Keeps Assimp from opening any file that the one in memory names.
class NoFiles final : public Assimp::IOSystem {
public:
    bool Exists(const char* /*path*/) const override { return false; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* /*path*/, const char* /*mode*/) override { return nullptr; }
    void Close(Assimp::IOStream* /*stream*/) override {}
};

void configure(Assimp::Importer& importer) {
    importer.SetIOHandler(std::make_unique<NoFiles>().release());  // The importer owns it.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    // With pivots preserved, Assimp 5.2 applies PreRotation twice.
    for (const char* setting :
         {AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
          AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS,
          AI_CONFIG_IMPORT_FBX_READ_ALL_GEOMETRY_LAYERS, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES}) {
        importer.SetPropertyBool(setting, false);
    }
#ifdef AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
#endif
}

std::string_view view_of(const aiString& text) {
    return {text.C_Str(), text.length};
}

Vec3 converted(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

Quat converted(const aiQuaternion& rotation) {
    return Quat(rotation.w, rotation.x, rotation.y, rotation.z).normalized();
}

Vec3 between(const Vec3& from, const Vec3& to, double share) {
    return from + share * (to - from);
}

Quat between(const Quat& from, const Quat& to, double share) {
    return from.slerp(share, to).normalized();
}

Transform rest_of(const aiNode& node) {
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;
    node.mTransformation.Decompose(scale, rotation, translation);
    return {converted(translation), converted(rotation), converted(scale)};
}

template <typename Item>
using ByName = std::multimap<std::string_view, const Item*>;

/// Null if there is none. Assimp binds by name, so a repeated one is a failure.
template <typename Item>
const Item* only(const ByName<Item>& items, std::string_view name, const std::string& kind) {
    const auto [first, last] = items.equal_range(name);
    if (first != last && std::next(first) != last) {
        throw AssimpFailure("more than one " + kind + " is named " + excerpt(name));
    }
    return first == last ? nullptr : first->second;
}

ByName<aiNode> nodes_of(const aiScene& scene) {
    ByName<aiNode> nodes;
    for (std::vector<const aiNode*> waiting = {scene.mRootNode}; !waiting.empty();) {
        const aiNode* node = waiting.back();
        waiting.pop_back();
        nodes.emplace(view_of(node->mName), node);
        waiting.insert(waiting.end(), node->mChildren, node->mChildren + node->mNumChildren);
    }
    return nodes;
}

/// One take as Assimp has it.
struct Take {
    TakeInfo info;
    double origin = 0;
    double ticks_per_second = 1;
    std::vector<const aiNodeAnim*> channels;  ///< By joint. Null where there are no keys.

    [[nodiscard]] double ticks(double time) const { return (time - origin) * ticks_per_second; }

    /// Whether key n belongs to frame n. Assimp's clock is a float, which drifts off the frames of a long clip.
    template <typename Key>
    [[nodiscard]] bool has_key_per_frame(std::span<const Key> keys) const {
        if (std::ssize(keys) != info.frames || info.fps <= 0) {
            return false;
        }
        constexpr double drift = 5e-4;  // Covers a frame time that is rounded to three digits.
        const double step = ticks_per_second / info.fps;
        const double first = keys.front().mTime;
        const double spacing = (keys.back().mTime - first) / (info.frames - 1);
        if (std::abs(first - ticks(info.start_time)) > drift * step || std::abs(spacing - step) > drift * step) {
            return false;
        }
        return std::ranges::all_of(keys, [&](const Key& key) {
            return std::abs(key.mTime - first - static_cast<double>(&key - keys.data()) * spacing) <= drift * step;
        });
    }

    /// Leaves `channel` as it is if there are no keys.
    template <typename Key, typename Value>
    void sample(std::span<const Key> keys, const std::vector<int>& frames, const std::vector<double>& times,
                Channel<Value>& channel) const {
        // Assimp repeats a still translation or scale at each key of the joint's rotation.
        if (std::ranges::all_of(keys, [&](const Key& key) { return key.mValue == keys.front().mValue; })) {
            channel.values.front() = keys.empty() ? channel.values.front() : converted(keys.front().mValue);
            return;
        }
        const bool is_dense = has_key_per_frame(keys);
        channel.values.resize(frames.size());
        for (std::size_t index = 0; index < frames.size(); ++index) {
            channel.values[index] = is_dense ? converted(keys[frames[index]].mValue) : at(keys, ticks(times[index]));
        }
    }

    template <typename Key>
    [[nodiscard]] static auto at(std::span<const Key> keys, double tick) {
        const auto after = std::upper_bound(keys.begin(), keys.end(), tick,
                                            [](double time, const Key& key) { return time < key.mTime; });
        if (after == keys.begin() || after == keys.end()) {
            return converted((after == keys.begin() ? keys.front() : keys.back()).mValue);
        }
        const Key& before = *std::prev(after);
        return between(converted(before.mValue), converted(after->mValue),
                       (tick - before.mTime) / (after->mTime - before.mTime));
    }
};

const aiAnimation& animation_of(const aiScene& scene, const AssimpInput& input, std::size_t take) {
    if (scene.mNumAnimations == 1 && input.takes.size() == 1) {
        return *scene.mAnimations[0];
    }
    ByName<aiAnimation> animations;
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        animations.emplace(view_of(animation->mName), animation);
    }
    const aiAnimation* animation = only(animations, input.takes.at(take).name, "take");
    if (animation == nullptr) {
        throw AssimpFailure("Assimp does not find take " + excerpt(input.takes[take].name));
    }
    return *animation;
}

}  // namespace

struct AssimpScene::State {
    Assimp::Importer importer;
    std::vector<const aiNode*> nodes;  ///< By joint. Null for those that it does not have.
    std::vector<Take> takes;
};

AssimpScene::AssimpScene(const Document& document, const std::vector<int>& essential)
    : state_(std::make_unique<State>()) {
    const AssimpInput input = document.assimp_input(essential);
    const std::string_view bytes = input.rebuilt.empty() ? input.bytes : input.rebuilt;
    configure(state_->importer);
    // No post-processing: validation would reject a file that has no mesh.
    const aiScene* scene = state_->importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, input.extension.c_str());
    if (scene == nullptr || scene->mRootNode == nullptr) {
        std::string_view cause = state_->importer.GetErrorString();
        constexpr std::string_view memory_file = "$$$___magic___$$$";
        if (cause.starts_with(memory_file)) {
            cause.remove_prefix(std::min(cause.find(':') + 1, cause.size()));
        }
        throw AssimpFailure("Assimp refuses the file with " + excerpt(cause));
    }

    const Skeleton& skeleton = document.skeleton();
    const std::vector<int> joints = skeleton.with_ancestors(essential);
    const ByName<aiNode> nodes = nodes_of(*scene);
    state_->nodes.resize(skeleton.joints.size());
    for (const int joint : joints) {
        const std::string& name = input.node_names.empty() ? skeleton[joint].name : input.node_names[joint];
        state_->nodes[joint] = only(nodes, name, "joint");
        if (state_->nodes[joint] == nullptr) {
            throw AssimpFailure("Assimp does not find joint " + excerpt(name));
        }
    }
    for (std::size_t index = 0; index < document.takes().size(); ++index) {
        const aiAnimation& animation = animation_of(*scene, input, index);
        ByName<aiNodeAnim> channels;
        for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
            channels.emplace(view_of(channel->mNodeName), channel);
        }
        Take& take = state_->takes.emplace_back(
            Take{document.takes()[index], input.takes.at(index).origin, animation.mTicksPerSecond});
        take.channels.resize(skeleton.joints.size());
        for (const int joint : joints) {
            take.channels[joint] = only(channels, view_of(state_->nodes[joint]->mName), "joint");
        }
    }
}

AssimpScene::~AssimpScene() = default;

bool AssimpScene::has(int joint) const {
    return state_->nodes[joint] != nullptr;
}

Track AssimpScene::track(int take, int joint, const std::vector<int>& frames, const std::vector<double>& times) const {
    Track track = Track::constant(rest_of(*state_->nodes[joint]));
    const Take& source = state_->takes.at(take);
    if (const aiNodeAnim* keys = source.channels[joint]) {
        source.sample<aiVectorKey>({keys->mPositionKeys, keys->mNumPositionKeys}, frames, times, track.translation);
        source.sample<aiQuatKey>({keys->mRotationKeys, keys->mNumRotationKeys}, frames, times, track.rotation);
        source.sample<aiVectorKey>({keys->mScalingKeys, keys->mNumScalingKeys}, frames, times, track.scale);
    }
    return track;
}

}  // namespace footplant
