#include "footplant/io/gltf/animation.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "footplant/io/frame_budget.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::gltf {
namespace {

template <typename Enum, std::size_t count>
std::optional<Enum> named(const std::array<std::string_view, count>& names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

class AnimationReader {
public:
    AnimationReader(const Asset& asset, const Nodes& nodes)
        : asset_(asset), nodes_(nodes), accessors_(asset.json()["accessors"]), budget_(asset.size()) {}

    std::optional<Animation> read(const Json& source, std::size_t index) {
        Animation animation{.index = index, .name = std::string(source["name"].text())};
        if (animation.name.empty()) {
            animation.name = "animation_" + std::to_string(index);
        }
        const Json channels = source["channels"];
        std::vector<KeyTimes> times;
        for (std::size_t place = 0; place < channels.size(); ++place) {
            const Json channel = channels.at(place);
            if (const std::optional<Target> target = read_target(channel["target"])) {
                Sampler sampler = read_sampler(source["samplers"].at(channel["sampler"]), target->property);
                if (times.empty() || times.back() != sampler.times) {
                    times.push_back(sampler.times);
                }
                if (!animation.properties.emplace(*target, AnimatedProperty{std::move(sampler), place}).second) {
                    channel.fail("animates the same property as an earlier channel; export the file again");
                }
            }
        }
        if (times.empty()) {
            return std::nullopt;
        }
        animation.grid = find_frame_grid(times);
        const FrameGrid& grid = animation.grid;
        if (const auto complaint = budget_.spend(grid.frames, grid.densest->size())) {
            source.fail(excerpt(animation.name) + " " + *complaint);
        }
        if (grid.frames <= 1) {
            return std::nullopt;
        }
        std::vector<double> seconds;
        for (const KeyTimes& list : std::set(times.begin(), times.end())) {
            seconds.insert(seconds.end(), list->begin(), list->end());
        }
        animation.warning = stray_key_warning(animation.info(), std::move(seconds));
        return animation;
    }

private:
    /// Nothing for morph weights, materials and the like.
    [[nodiscard]] std::optional<Target> read_target(const Json& target) const {
        const std::vector<int>& joints = nodes_.joint_of;
        const std::optional<Property> property = named<Property>(property_names, target["path"].text());
        if (property && target["node"].exists()) {
            return Target{joints[target["node"].whole_below(joints.size())], *property};
        }
        constexpr std::string_view prefix = "/nodes/";
        const std::string_view pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].text();
        if (!pointer.starts_with(prefix)) {
            return std::nullopt;
        }
        const char* const end = pointer.data() + pointer.size();
        std::size_t node = joints.size();
        const char* const slash = std::from_chars(pointer.data() + prefix.size(), end, node).ptr;
        if (node >= joints.size() || slash == end) {
            target.fail("points to " + excerpt(pointer) + ", which is no property of a node; export the file again");
        }
        const std::optional<Property> pointed = named<Property>(property_names, {slash + 1, end});
        return pointed ? std::optional(Target{joints[node], *pointed}) : std::nullopt;
    }

    Sampler read_sampler(const Json& source, Property property) {
        const Json name = source["interpolation"];
        const std::optional<Interpolation> interpolation =
            name.exists() ? named<Interpolation>(interpolation_names, name.text()) : Interpolation::linear;
        if (!interpolation) {
            name.fail("is " + excerpt(name.text()) + ", but must be LINEAR, STEP or CUBICSPLINE");
        }
        Sampler sampler{read_times(source["input"]),
                        Accessor(asset_, accessors_.at(source["output"]), property == Property::rotation ? 4 : 3),
                        *interpolation};
        if (sampler.values.size() != sampler.times->size() * (*interpolation == Interpolation::cubic ? 3 : 1)) {
            source.fail("has " + std::to_string(sampler.values.size()) + " values for " +
                        std::to_string(sampler.times->size()) + " key times; export the file again");
        }
        // Channels may share their keys, so the size of the file alone does not bound the work.
        keys_ += sampler.times->size();
        if (keys_ > limits::keys) {
            source.fail("takes the file over the limit of " + std::to_string(limits::keys) + " keys; split it");
        }
        return sampler;
    }

    KeyTimes read_times(const Json& index) {
        KeyTimes& known = times_[index.whole_below(accessors_.size())];
        if (!known) {
            const Json source = accessors_.at(index);
            const Accessor accessor(asset_, source, 1);
            if (!source["bufferView"].exists() && accessor.size() > byte_count(source["sparse"]["count"]) + 1) {
                source.fail("has no data for its key times; export the file again");
            }
            std::vector<float> times(accessor.size());
            for (std::size_t key = 0; key < times.size(); ++key) {
                times[key] = accessor[key][0];
                if (!(std::abs(times[key]) <= limits::magnitude) || (key > 0 && times[key] < times[key - 1])) {
                    source.fail("has a time at key " + std::to_string(key) +
                                " that is not finite or is out of order; export the file again");
                }
            }
            known = std::make_shared<const std::vector<float>>(std::move(times));
        }
        return known;
    }

    const Asset& asset_;
    const Nodes& nodes_;
    Json accessors_;
    FrameBudget budget_;
    std::map<std::size_t, KeyTimes> times_;  ///< By accessor.
    std::size_t keys_ = 0;
};

}  // namespace

std::vector<Animation> read_animations(const Asset& asset, const Nodes& nodes) {
    AnimationReader reader(asset, nodes);
    const Json list = asset.json()["animations"];
    std::vector<Animation> animations;
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (std::optional<Animation> animation = reader.read(list.at(index), index)) {
            animations.push_back(std::move(*animation));
        }
    }
    return animations;
}

}  // namespace footplant::gltf
