#pragma once

// The objects of a file that make its nodes move, and how they are connected.

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "footplant/io/fbx/curve.h"
#include "footplant/io/fbx/model.h"

namespace footplant::fbx {

inline constexpr int no_object = -1;

/// A connection from an object, which `index` finds among those of its type.
struct Link {
    int index = no_object;
    NodeId record = no_node;

    [[nodiscard]] bool exists() const { return index != no_object; }
};

/// An AnimationCurve.
struct StoredCurve {
    NodeId node = no_node;
    int users = 0;  ///< The channels that it drives.
};

/// An AnimationCurveNode: the animation of one property in one layer.
struct CurveNode {
    /// A property of a joint that it drives.
    struct Target {
        Link joint;
        std::string_view property;
    };

    std::int64_t id = 0;
    NodeId node = no_node;
    std::array<Link, 3> channels;  ///< X, Y and Z. A property of one number has its curve in the first.
    std::vector<Target> targets;
    int layers = 0;  ///< That it is in.
};

/// A curve node as it drives one property of one joint in one layer.
struct Driver {
    int curve_node = no_object;
    NodeId layer_link = no_node;
    NodeId joint_link = no_node;
};

struct Layer {
    /// `override_all` hides the layers below whatever its weight, and `pass_through` mixes with them.
    enum class Blend : std::uint8_t { additive, override_all, pass_through };

    std::int64_t id = 0;
    NodeId node = no_node;
    Blend blend = Blend::additive;
    double weight = 1;
    int weight_node = no_object;  ///< The curve node that animates the weight, in percent.
    bool muted = false;
    bool has_members = false;
    int takes = 0;                  ///< That it is in.
    bool turns_by_channel = false;  ///< It combines Euler angles as numbers, not as rotations.
    bool adds_scale = false;        ///< It adds scales rather than multiplying them.
    /// By joint and the name of the property.
    std::map<std::pair<int, std::string_view>, Driver> drivers;

    /// Null if the layer leaves that property alone.
    [[nodiscard]] const Driver* driver(int joint, std::string_view property) const;
};

/// An AnimationStack: a take.
struct Stack {
    NodeId node = no_node;
    std::string name;
    Tick start = 0;  ///< The declared range, which may be stale.
    Tick stop = 0;
    std::vector<int> layers;  ///< From the base up, without those that are muted or empty.

    [[nodiscard]] bool has_range() const { return start != 0 || stop != 0; }
};

/// It points into its tree, so it is neither copied nor moved.
class Scene {
public:
    /// Throws Error if the file cannot be used.
    Scene(std::string bytes, std::string file);
    Scene(const Scene&) = delete;
    Scene(Scene&&) = delete;
    Scene& operator=(const Scene&) = delete;
    Scene& operator=(Scene&&) = delete;
    ~Scene() = default;

    /// Decodes it on first use. May be called from several threads.
    [[nodiscard]] const Curve& curve(int index) const;
    /// The key times of a curve. Most curves store the same bytes: those are inflated once, and have one address.
    [[nodiscard]] const std::vector<Tick>& key_times(int index) const;
    /// The curve on one channel of `curve_node`, or null if it has none with keys.
    [[nodiscard]] const Curve* keyed_curve(int curve_node, int channel) const;

    Tree tree;
    double ticks_per_second = 0;
    double frame_rate = 0;  ///< What the header says. Zero if it says nothing usable.
    Skeleton skeleton;
    std::vector<Model> models;  ///< By joint.
    std::vector<Stack> stacks;
    std::vector<Layer> layers;
    std::vector<CurveNode> curve_nodes;
    std::vector<StoredCurve> curves;
    std::int64_t last_id = 0;  ///< The ids from just above this are free: not even a dangling connection names one.

private:
    mutable std::mutex decoding_;
    mutable std::vector<std::unique_ptr<Curve>> decoded_;
    mutable std::unordered_map<std::string_view, std::vector<Tick>> key_times_;  ///< By their stored bytes.
    mutable std::size_t key_time_bytes_ = 0;
};

/// The unit of time of nearly every file.
inline constexpr double usual_ticks_per_second = 46186158000;

}  // namespace footplant::fbx
