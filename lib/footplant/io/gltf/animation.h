#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "footplant/io/gltf/frame_grid.h"
#include "footplant/io/gltf/nodes.h"
#include "footplant/result.h"

namespace footplant::gltf {

enum class Property { translation, rotation, scale };
inline constexpr std::array<std::string_view, 3> property_names = {"translation", "rotation", "scale"};

/// What a channel animates.
struct Target {
    int joint = no_joint;
    Property property = Property::translation;

    [[nodiscard]] bool operator<(const Target& other) const {
        return std::pair(joint, property) < std::pair(other.joint, other.property);
    }
};

struct AnimatedProperty {
    Sampler sampler;
    std::optional<std::size_t> channel;  ///< Its place in the animation's `channels`. Nothing if an edit made it.
    bool is_changed = false;
};

/// An animation that moves nodes.
struct Animation {
    std::size_t index = 0;  ///< In the file's `animations`.
    std::string name;
    FrameGrid grid;
    std::map<Target, AnimatedProperty> properties;
    std::optional<Warning> warning;

    [[nodiscard]] TakeInfo info() const { return {name, grid.fps, static_cast<int>(grid.frames), grid.start}; }

    /// Null if the property stays at rest.
    [[nodiscard]] const Sampler* find(const Target& target) const {
        const auto found = properties.find(target);
        return found == properties.end() ? nullptr : &found->second.sampler;
    }
};

/// Leaves out those that move no node, and single poses.
[[nodiscard]] std::vector<Animation> read_animations(const Asset& asset, const Nodes& nodes);

}  // namespace footplant::gltf
