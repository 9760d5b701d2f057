#include "footplant/io/fbx/model.h"

#include "footplant/io/limits.h"

namespace footplant::fbx {
namespace {

/// Reads the vectors of one model, and notes whether any was damaged.
class VectorReader {
public:
    VectorReader(const Properties& properties, bool& damaged) : properties_(&properties), damaged_(&damaged) {}

    Vec3 operator()(std::string_view name, double fallback = 0) const {
        const auto [x, y, z] = properties_->find(name);
        if (x.kind == Value::Kind::none) {
            return Vec3::Constant(fallback);
        }
        Vec3 vector(x.real, y.real, z.real);
        if (x.is_number() && y.is_number() && z.is_number() && is_sound(vector)) {
            return vector;
        }
        *damaged_ = true;
        return Vec3::Constant(fallback);
    }

private:
    const Properties* properties_;
    bool* damaged_;
};

Limits read_limits(const Properties& properties, const std::string& part) {
    Limits limits;
    if (!properties.flag(part + "Active")) {
        return limits;
    }
    for (const auto& [side, bounds] : {std::pair{"Min", &limits.low}, std::pair{"Max", &limits.high}}) {
        const std::array<Value, 3> values = properties.find(part + side);
        for (int axis = 0; axis < 3; ++axis) {
            if (properties.flag(part + side + "XYZ"[axis]) && std::abs(values[axis].real) < limits::magnitude) {
                (*bounds)[axis] = values[axis].real;
                limits.any = true;
            }
        }
    }
    return limits;
}

void read_rotation_space(const Properties& properties, const VectorReader& vector, Model& model) {
    const Vec3 pre = vector("PreRotation");
    const Vec3 post = vector("PostRotation");
    std::int64_t order = properties.integer("RotationOrder", 0);
    if (order < 0 || order > static_cast<int>(EulerOrder::zyx)) {
        order = 0;  // The SDK evaluates "spheric XYZ" as XYZ.
    }
    if (!properties.flag("RotationActive") || properties.flag("RotationSpaceForLimitOnly")) {
        model.has_idle_rotation_space = !pre.isZero() || !post.isZero() || order != 0;
        return;
    }
    model.order = static_cast<EulerOrder>(order);
    model.pre = from_euler(pre, EulerOrder::xyz);
    model.post_inverse = from_euler(post, EulerOrder::xyz).conjugate();
}

void read_pivots(const VectorReader& vector, Model& model) {
    const Vec3 rotation_pivot = vector("RotationPivot");
    model.scaling_pivot = vector("ScalingPivot");
    model.outer_offset = vector("RotationOffset") + rotation_pivot;
    model.inner_offset = vector("ScalingOffset") + model.scaling_pivot - rotation_pivot;
    model.has_pivots = !model.outer_offset.isZero() || !model.inner_offset.isZero() || !model.scaling_pivot.isZero();
}

}  // namespace

Vec3 Limits::clamp(const Vec3& value) const {
    return any ? Vec3(value.cwiseMax(low).cwiseMin(high)) : value;
}

std::optional<int> Model::hinge_channel() const {
    const Limits& range = limits[rotation];
    for (int axis = 0; axis < 3; ++axis) {
        if (!range.locks(axis) && range.locks((axis + 1) % 3) && range.locks((axis + 2) % 3)) {
            return axis;
        }
    }
    return std::nullopt;
}

bool is_sound(const Vec3& value) {
    return (value.array().abs() < limits::magnitude).all();
}

Model read_model(const Tree& tree, NodeId node, const Properties& type_template) {
    const Values values = tree.values(node);
    const Properties properties(tree, node, &type_template);
    Model model{.id = values[0].integer, .node = node};
    const VectorReader vector(properties, model.is_damaged);
    model.rest = {vector(part_names[translation]), vector(part_names[rotation]), vector(part_names[scaling], 1)};
    model.limits = {read_limits(properties, "Translation"), read_limits(properties, "Rotation"),
                    read_limits(properties, "Scaling")};
    read_rotation_space(properties, vector, model);
    read_pivots(vector, model);
    model.inherit = static_cast<Inherit>(std::clamp<std::int64_t>(properties.integer("InheritType", 0), 0, 2));

    const std::string_view kind = values[2].bytes;
    model.is_viewer = kind.starts_with("Camera") || kind == "Light";
    model.is_prop = model.is_viewer || kind == "Mesh" || kind.find("Nurb") != std::string_view::npos;
    return model;
}

Joint joint_of(const Tree& tree, const Model& model, int parent) {
    Joint joint{.name = object_name(tree, model.node), .parent = parent, .is_prop = model.is_prop};
    joint.rest.rotation = model.orientation(model.limits[rotation].clamp(model.rest[rotation]));
    joint.rest.scale = model.limits[scaling].clamp(model.rest[scaling]);
    joint.rest.translation = model.limits[translation].clamp(model.rest[translation]) +
                             model.pivot_shift(joint.rest.rotation, joint.rest.scale);
    for (int axis = 0; axis < 3; ++axis) {
        joint.can_translate[axis] = !model.limits[translation].locks(axis);
        joint.rotation_channels -= model.limits[rotation].locks(axis) ? 1 : 0;
    }
    if (const Limits& range = model.limits[rotation]; range.any) {
        joint.limits =
            RotationLimits{range.low.cwiseMin(range.high), range.high, model.order, model.pre, model.post_inverse};
    }
    return joint;
}

}  // namespace footplant::fbx
