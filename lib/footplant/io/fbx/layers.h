#pragma once

// The value of a property over time, as the layers of a take make it together.

#include "footplant/core/motion/clip.h"
#include "footplant/error.h"
#include "footplant/io/fbx/scene.h"

namespace footplant::fbx {

/// One property of one joint in one take.
struct Subject {
    int stack = 0;
    int joint = no_joint;
    Part part = translation;
};

/// What one layer gives to a subject.
struct Contribution {
    int layer = no_object;
    const Driver* driver = nullptr;  ///< Null only for a base layer that leaves the property at rest.
    Channel<Vec3> values;
    Channel<double> weights;
};

/// A subject's layers, sampled.
class LayeredValue {
public:
    /// The scene must outlive this. `ticks` ascend.
    LayeredValue(const Scene& scene, const Subject& subject, std::span<const Tick> ticks);

    /// The lowest layer that shows: the one to write to.
    [[nodiscard]] const Contribution& base() const { return layers_.front(); }
    /// Whether it is anything but the base's own values.
    [[nodiscard]] bool is_layered() const;

    /// The property's value before its limits.
    [[nodiscard]] Channel<Vec3> blended() const;

    /// What the base must hold at `frame` for the blend to be `wanted`. Empty if the layers above hide it there.
    [[nodiscard]] std::optional<Vec3> base_for(const Vec3& wanted, int frame) const;

private:
    void stack_up(Contribution above);
    /// What the layers make of `value` in the base.
    [[nodiscard]] Vec3 blend_all(Vec3 value, int frame) const;
    [[nodiscard]] Vec3 blend(const Contribution& above, const Vec3& below, int frame) const;
    [[nodiscard]] Vec3 unblend(const Contribution& above, const Vec3& result, int frame) const;

    const Scene* scene_;
    Part part_;
    EulerOrder order_;
    int frames_;
    std::vector<Contribution> layers_;
};

/// A warning if layers of `stack` blend the rotation of a joint whose order is not XYZ. Autodesk's SDK then differs.
[[nodiscard]] std::optional<Warning> layer_order_warning(const Scene& scene, const Stack& stack);

}  // namespace footplant::fbx
