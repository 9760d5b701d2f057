#pragma once

// Puts new keys on channels, making the objects and connections that they lack.

#include <set>

#include "footplant/io/fbx/scene.h"

namespace footplant::fbx {

/// The new keys of X, Y and Z. A channel with none stays as it is.
using ChannelKeys = std::array<std::vector<Key>, 3>;

class CurveWriter {
public:
    /// The scene must outlive this.
    explicit CurveWriter(const Scene& scene);

    /// At most once for each layer, joint and part. If it had no curve node, channels with no keys get `defaults`.
    void set_part(int layer, int joint, Part part, const ChannelKeys& keys, const Vec3& defaults);

    /// Animates a user-defined number on `joint`, and adds that property unless it is there.
    void set_custom(int layer, int joint, const std::string& name, const std::vector<Key>& keys);

    /// The patched file, or nothing if no keys were set. The last call.
    [[nodiscard]] std::optional<std::string> finish();

private:
    /// A property to animate, as a curve node spells it.
    struct Target {
        int layer = no_object;
        int joint = no_joint;
        std::string property;
        std::string node_name;
        std::vector<std::string> channels;
        Vec3 defaults = Vec3::Zero();
    };

    void set_keys(const Target& target, const ChannelKeys& keys);
    void add_curve_node(const Target& target, const ChannelKeys& keys, const CurveNode* original);
    void detach(const Target& target, const Driver& driver);
    void add_curve(std::int64_t curve_node, const std::string& channel, const std::vector<Key>& keys);
    void replace_keys(NodeId curve, const std::vector<Key>& keys);
    void add_to_count(NodeId parent, std::int32_t added);
    void update_definitions();

    const Scene* scene_;
    Patch patch_;
    NodeId objects_;
    NodeId connections_;
    std::int64_t last_id_;
    std::int32_t added_curves_ = 0;
    std::int32_t added_curve_nodes_ = 0;
    std::map<int, std::set<std::string>> custom_properties_;  ///< By joint.
};

}  // namespace footplant::fbx
