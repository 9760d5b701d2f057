#include "footplant/io/assimp_scene.h"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <cmath>
#include <map>
#include <span>

#include "footplant/core/motion/spread.h"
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

/// The frames of a take that Assimp was given.
struct Take {
    TakeInfo info;
    double origin = 0;
    double ticks_per_second = 1;
    std::vector<double> times;  ///< Of its frames.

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
    void sample(std::span<const Key> keys, Channel<Value>& channel) const {
        // Assimp repeats a still translation or scale at each key of the joint's rotation.
        if (std::ranges::all_of(keys, [&](const Key& key) { return key.mValue == keys.front().mValue; })) {
            channel.values.front() = keys.empty() ? channel.values.front() : converted(keys.front().mValue);
            return;
        }
        const bool is_dense = has_key_per_frame(keys);
        channel.values = tabulate<Value>(info.frames, [&](int frame) {
            return is_dense ? converted(keys[frame].mValue) : at(keys, ticks(times[frame]));
        });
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

const aiScene& imported(Assimp::Importer& importer, const AssimpInput& input) {
    const std::string_view bytes = input.rebuilt.empty() ? input.bytes : input.rebuilt;
    configure(importer);
    // No post-processing: validation would reject a file that has no mesh.
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, input.extension.c_str());
    if (scene == nullptr || scene->mRootNode == nullptr) {
        std::string_view cause = importer.GetErrorString();
        constexpr std::string_view memory_file = "$$$___magic___$$$";
        if (cause.starts_with(memory_file)) {
            cause.remove_prefix(std::min(cause.find(':') + 1, cause.size()));
        }
        throw AssimpFailure("Assimp refuses the file with " + excerpt(cause));
    }
    return *scene;
}

/// One for each take of `input`. Assimp leaves out a take in which none of its nodes moves: that has no channels here.
std::vector<const aiAnimation*> animations_of(const aiScene& scene, const AssimpInput& input) {
    static const aiAnimation still;
    if (scene.mNumAnimations == 1 && input.takes.size() == 1) {
        return {scene.mAnimations[0]};
    }
    ByName<aiAnimation> animations;
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        animations.emplace(view_of(animation->mName), animation);
    }
    return tabulate<const aiAnimation*>(count(input.takes), [&](int take) {
        const aiAnimation* animation = only(animations, input.takes[take].name, "take");
        return animation == nullptr ? &still : animation;
    });
}

/// `nodes` are by joint, and null for those that are not wanted.
std::vector<Track> tracks_of(const Take& take, const aiAnimation& animation, const std::vector<const aiNode*>& nodes) {
    ByName<aiNodeAnim> channels;
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        channels.emplace(view_of(channel->mNodeName), channel);
    }
    return tabulate<Track>(count(nodes), [&](int joint) {
        if (nodes[joint] == nullptr) {
            return Track();
        }
        Track track = Track::constant(rest_of(*nodes[joint]));
        if (const aiNodeAnim* keys = only(channels, view_of(nodes[joint]->mName), "joint")) {
            take.sample<aiVectorKey>({keys->mPositionKeys, keys->mNumPositionKeys}, track.translation);
            take.sample<aiQuatKey>({keys->mRotationKeys, keys->mNumRotationKeys}, track.rotation);
            take.sample<aiVectorKey>({keys->mScalingKeys, keys->mNumScalingKeys}, track.scale);
        }
        return track;
    });
}

}  // namespace

std::vector<AssimpScene::Stretch> AssimpScene::load(const Document& document, const AssimpInput& input,
                                                    const std::vector<int>& joints) {
    Assimp::Importer importer;
    const aiScene& scene = imported(importer, input);
    const ByName<aiNode> named = nodes_of(scene);
    std::vector<const aiNode*> nodes(document.skeleton().size());
    for (const int joint : joints) {
        const std::string& name = input.node_names.empty() ? document.skeleton()[joint].name : input.node_names[joint];
        nodes[joint] = only(named, name, "joint");
        if (nodes[joint] == nullptr) {
            throw AssimpFailure("Assimp does not find joint " + excerpt(name));
        }
    }
    const std::vector<const aiAnimation*> animations = animations_of(scene, input);
    return tabulate<Stretch>(count(animations), [&](int i) {
        const int index = input.first_take + i;
        TakeInfo info = document.takes().at(index);
        const FrameRange frames = input.takes[i].frames.size() > 0 ? input.takes[i].frames : FrameRange{0, info.frames};
        // Assimp takes the first frame that it is given for the first of the take.
        info.frames = frames.size();
        const ClipRequest request{.take = index, .frames = tabulate<int>(info.frames, std::identity())};
        const Take take{info, input.takes[i].origin, animations[i]->mTicksPerSecond, document.evaluate(request).times};
        return Stretch{index, frames, tracks_of(take, *animations[i], nodes)};
    });
}

AssimpScene::AssimpScene(const Document& document, const std::vector<int>& essential, const Spread& spread)
    : takes_(document.takes().size()) {
    const std::vector<int> joints = document.skeleton().with_ancestors(essential);
    const auto parts = document.assimp_parts(essential);
    auto loaded = tabulate<std::vector<Stretch>>(count(parts), spread, [&](int part) {
        const AssimpInput input = parts[part]();
        if (part == 0) {
            reads_rows_ = input.extension == "bvh";
        }
        return load(document, input, joints);
    });
    for (std::vector<Stretch>& stretches : loaded) {
        for (Stretch& stretch : stretches) {
            takes_[stretch.take].push_back(std::move(stretch));
        }
    }
}

Track AssimpScene::track(int take, int joint, const std::vector<int>& frames) const {
    const std::vector<Stretch>& stretches = takes_.at(take);
    const auto gather = [&]<typename Value>(Channel<Value> Track::*member) -> Channel<Value> {
        const auto channel_of = [&](const Stretch& stretch) -> auto& {
            return stretch.tracks[joint].*member;
        };
        const Channel<Value>& first = channel_of(stretches.front());
        const auto is_alike = [&](const Stretch& stretch) { return channel_of(stretch).values == first.values; };
        if (first.is_constant() && std::ranges::all_of(stretches, is_alike)) {
            return first;
        }
        auto stretch = stretches.begin();
        return {tabulate<Value>(count(frames), [&](int i) {
            while (frames[i] >= stretch->frames.end) {
                ++stretch;
            }
            return channel_of(*stretch)[frames[i] - stretch->frames.start];
        })};
    };
    return {gather(&Track::translation), gather(&Track::rotation), gather(&Track::scale)};
}

}  // namespace footplant
