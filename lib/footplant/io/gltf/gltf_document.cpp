#include "footplant/io/reading.h"

#include "footplant/io/gltf/assimp_view.h"
#include "footplant/io/gltf/editing.h"
#include "footplant/io/gltf/mesh.h"
#include "footplant/io/gltf/writer.h"
#include "footplant/io/text.h"

namespace footplant::gltf {
namespace {

void store(const Value& value, Vec3& vector) {
    vector = value.head<3>();
}

void store(const Value& value, Quat& rotation) {
    rotation = Quat(value).normalized();
}

class GltfDocument final : public Document {
public:
    GltfDocument(std::string bytes, const std::filesystem::path& path)
        : asset_(std::move(bytes), path),
          nodes_(read_nodes(asset_.json())),
          animations_(read_animations(asset_, nodes_)),
          warnings_(asset_.warnings()) {
        for (const Animation& animation : animations_) {
            takes_.push_back(animation.info());
            if (animation.warning) {
                warnings_.push_back(*animation.warning);
            }
            // A node that the file animates in spite of its matrix may as well be edited.
            for (const auto& entry : animation.properties) {
                Joint& joint = nodes_.skeleton.joints[entry.first.joint];
                joint.can_translate = {true, true, true};
                joint.rotation_channels = 3;
            }
        }
        // Players of a VRM animation take no translation but that of its hips.
        if (const Json hips = asset_.json()["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"]["hips"];
            hips.exists()) {
            const int hips_joint = nodes_.joint_of[hips["node"].whole_below(nodes_.joint_of.size())];
            for (int joint = 0; joint < nodes_.skeleton.size(); ++joint) {
                if (joint != hips_joint) {
                    nodes_.skeleton.joints[joint].can_translate = {};
                }
            }
        }
    }

    [[nodiscard]] const std::filesystem::path& path() const override { return asset_.path(); }
    [[nodiscard]] const Skeleton& skeleton() const override { return nodes_.skeleton; }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return takes_; }
    [[nodiscard]] std::vector<Warning> warnings() const override { return warnings_; }
    [[nodiscard]] std::vector<std::filesystem::path> companions() const override { return asset_.companions(); }

    void read_skin(SkinHull& hull) const override { gltf::read_skin(asset_, nodes_, hull); }

    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override {
        const Animation& animation = animations_.at(request.take);
        const std::vector<int> frames = frames_of(request, takes_[request.take]);
        const std::vector<Influence> influence = influence_on(skeleton(), request.essential);
        Clip clip{.times = std::vector<double>(frames.size()), .tracks = std::vector<Track>(skeleton().joints.size())};
        std::transform(frames.begin(), frames.end(), clip.times.begin(),
                       [&](int frame) { return animation.grid.time(frame); });
        for (const int joint : skeleton().with_ancestors(request.joints)) {
            const auto [by_translation, by_rotation] = influence[joint];
            if (by_rotation && nodes_.is_sheared[joint]) {
                fail(joint,
                     "has a matrix with a shear, which glTF does not allow; apply its transform and export again");
            }
            Track& track = clip.tracks[joint] = Track::constant(skeleton()[joint].rest);
            sample(animation, {joint, Property::translation}, clip.times, by_translation, track.translation);
            sample(animation, {joint, Property::rotation}, clip.times, by_rotation, track.rotation);
            sample(animation, {joint, Property::scale}, clip.times, by_rotation, track.scale);
        }
        return clip;
    }

    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override {
        return gltf::assimp_blind_spot(nodes_, animations_, essential);
    }

    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& essential) const override {
        return gltf::assimp_input(asset_, nodes_, animations_, essential);
    }

    void apply(const Edits& edits) override {
        for (const TakeEdits& take : edits.takes) {
            for (const TrackEdit& edit : take.tracks) {
                apply_edit(edit, skeleton()[edit.joint], animations_.at(take.take));
            }
        }
    }

    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override {
        std::vector<OutputFile> files = asset_.companion_copies(target.parent_path());
        files.push_back({target, [this](const ByteSink& sink) { write_patched(asset_, nodes_, animations_, sink); }});
        return files;
    }

private:
    [[noreturn]] void fail(int joint, const std::string& complaint) const {
        asset_.json()["nodes"].at(nodes_.node_of[joint]).fail(excerpt(skeleton()[joint].name) + " " + complaint);
    }

    /// `channel` comes with the rest value, and keeps it if the property is not animated.
    template <typename Stored>
    void sample(const Animation& animation, const Target& target, const std::vector<double>& times, bool matters,
                Channel<Stored>& channel) const {
        const Sampler* sampler = animation.find(target);
        if (sampler == nullptr) {
            return;
        }
        channel.values.resize(times.size(), Stored(channel.values.front()));
        for (std::size_t index = 0; index < times.size(); ++index) {
            const Value value = sampler->at(times[index]);
            if (is_usable(value, target.property)) {
                store(value, channel.values[index]);
            } else if (matters) {
                const auto frame = std::llround((times[index] - animation.grid.start) * animation.grid.fps);
                fail(target.joint, "has no usable " +
                                       std::string(property_names[static_cast<std::size_t>(target.property)]) +
                                       " at frame " + std::to_string(frame) + " of take " + excerpt(animation.name) +
                                       ", so the legs cannot be placed; mend the keys there");
            }
        }
    }

    Asset asset_;
    Nodes nodes_;
    std::vector<Animation> animations_;
    std::vector<TakeInfo> takes_;
    std::vector<Warning> warnings_;
};

}  // namespace

}  // namespace footplant::gltf

std::unique_ptr<footplant::Document> footplant::parse_gltf(std::string bytes, const std::filesystem::path& path) {
    return std::make_unique<gltf::GltfDocument>(std::move(bytes), path);
}
