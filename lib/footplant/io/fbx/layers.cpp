#include "footplant/io/fbx/layers.h"

#include <algorithm>

#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

/// A channel with no keys has the default of its curve, or of its curve node, or else `fallback`.
double unkeyed_value(const Scene& scene, const CurveNode& curve_node, int axis, double fallback) {
    if (const Link& link = curve_node.channels[axis]; link.exists()) {
        return scene.tree.first_value(scene.tree.child(scene.curves[link.index].node, "Default")).real;
    }
    return Properties(scene.tree, curve_node.node).number(channel_names[axis], fallback);
}

Channel<Vec3> sample_vector(const Scene& scene, int curve_node, const Vec3& fallback, std::span<const Tick> ticks) {
    std::array<const Curve*, 3> curves{};
    Vec3 still = fallback;
    for (int axis = 0; axis < 3; ++axis) {
        const Curve* curve = scene.keyed_curve(curve_node, axis);
        if (curve == nullptr) {
            still[axis] = unkeyed_value(scene, scene.curve_nodes[curve_node], axis, fallback[axis]);
        } else if (curve->is_flat()) {
            still[axis] = curve->values().front();
        } else {
            curves[axis] = curve;
        }
    }
    Channel<Vec3> channel{{still}};
    for (int axis = 0; axis < 3; ++axis) {
        if (curves[axis] != nullptr) {
            const std::vector<double> samples = curves[axis]->sample(ticks);
            channel.values.resize(ticks.size(), still);
            for (std::size_t frame = 0; frame < ticks.size(); ++frame) {
                channel.values[frame][axis] = samples[frame];
            }
        }
    }
    return channel;
}

Channel<double> sample_weight(const Scene& scene, const Layer& layer, std::span<const Tick> ticks) {
    constexpr double percent = 100;
    const Curve* curve = layer.weight_node == no_object ? nullptr : scene.keyed_curve(layer.weight_node, 0);
    if (curve == nullptr) {
        return {{layer.weight}};
    }
    Channel<double> weights{curve->sample(ticks)};
    for (double& weight : weights.values) {
        weight /= percent;
    }
    return weights;
}

bool is_always(const Channel<double>& weights, double weight) {
    return std::ranges::all_of(weights.values, [&](double one) { return one == weight; });
}

/// `rotation` taken `share` of the way, or further.
Quat power(const Quat& rotation, double share) {
    const Eigen::AngleAxisd turn(rotation);
    return Quat(Eigen::AngleAxisd(turn.angle() * share, turn.axis()));
}

}  // namespace

LayeredValue::LayeredValue(const Scene& scene, const Subject& subject, std::span<const Tick> ticks)
    : scene_(&scene),
      part_(subject.part),
      order_(scene.models[subject.joint].order),
      frames_(static_cast<int>(ticks.size())) {
    const Vec3& rest = scene.models[subject.joint].rest[part_];
    for (const int index : scene.stacks[subject.stack].layers) {
        const Layer& layer = scene.layers[index];
        Contribution contribution{index, layer.driver(subject.joint, part_names[part_]), {{rest}}, {{1.0}}};
        if (contribution.driver == nullptr && !layers_.empty()) {
            continue;
        }
        if (contribution.driver != nullptr) {
            contribution.values = sample_vector(scene, contribution.driver->curve_node, rest, ticks);
        }
        if (layers_.empty()) {
            layers_.push_back(std::move(contribution));
        } else {
            contribution.weights = sample_weight(scene, layer, ticks);
            stack_up(std::move(contribution));
        }
    }
}

void LayeredValue::stack_up(Contribution above) {
    const Layer& layer = scene_->layers[above.layer];
    if (layers_.front().driver == nullptr) {
        layers_.front().values = {{Vec3::Zero()}};  // The SDK builds on nothing here, not on the rest pose.
    }
    const bool opaque = layer.blend == Layer::Blend::pass_through && is_always(above.weights, 1);
    if (layer.blend == Layer::Blend::override_all || opaque) {
        layers_.clear();
        if (is_always(above.weights, 1) || (part_ == rotation && !layer.turns_by_channel)) {
            above.weights = {{1.0}};
        }
    } else if (is_always(above.weights, 0)) {
        return;
    }
    layers_.push_back(std::move(above));
}

bool LayeredValue::is_layered() const {
    return layers_.size() > 1 || !base().weights.is_constant() || base().weights[0] != 1;
}

Vec3 LayeredValue::blend_all(Vec3 value, int frame) const {
    if (const double weight = base().weights[frame]; weight != 1) {
        const bool multiplies = part_ == scaling && !scene_->layers[base().layer].adds_scale;
        value = multiplies ? Vec3(value.array().pow(weight)) : weight * value;
    }
    for (const Contribution& above : std::span(layers_).subspan(1)) {
        value = blend(above, value, frame);
    }
    return value;
}

Channel<Vec3> LayeredValue::blended() const {
    if (!is_layered()) {
        return base().values;
    }
    Channel<Vec3> result{std::vector<Vec3>(frames_)};
    for (int frame = 0; frame < frames_; ++frame) {
        result.values[frame] = blend_all(base().values[frame], frame);
    }
    return result;
}

std::optional<Vec3> LayeredValue::base_for(const Vec3& wanted, int frame) const {
    constexpr double tolerance = 1e-6;
    if (!is_layered()) {
        return wanted;
    }
    Vec3 value = wanted;
    for (std::size_t layer = layers_.size() - 1; layer > 0; --layer) {
        value = unblend(layers_[layer], value, frame);
    }
    value /= base().weights[frame];
    const Vec3 result = blend_all(value, frame);
    const double miss = part_ == rotation ? from_euler(result, order_).angularDistance(from_euler(wanted, order_))
                                          : (result - wanted).norm();
    return is_sound(value) && miss < tolerance ? std::optional(value) : std::nullopt;
}

Vec3 LayeredValue::blend(const Contribution& above, const Vec3& below, int frame) const {
    const Layer& layer = scene_->layers[above.layer];
    const Vec3& value = above.values[frame];
    const double weight = above.weights[frame];
    const bool additive = layer.blend == Layer::Blend::additive;
    if (part_ == rotation && !layer.turns_by_channel) {
        const Quat lower = from_euler(below, order_);
        const Quat upper = from_euler(value, order_);
        return nearest_euler(lower * power(additive ? upper : Quat(lower.conjugate() * upper), weight), order_, below);
    }
    if (part_ == scaling && !layer.adds_scale) {
        return below.array().pow(additive ? 1 : 1 - weight) * value.array().pow(weight);
    }
    return (additive ? 1 : 1 - weight) * below + weight * value;
}

Vec3 LayeredValue::unblend(const Contribution& above, const Vec3& result, int frame) const {
    const Layer& layer = scene_->layers[above.layer];
    const Vec3& value = above.values[frame];
    const double weight = above.weights[frame];
    const bool additive = layer.blend == Layer::Blend::additive;
    if (part_ == rotation && !layer.turns_by_channel) {
        const Quat whole = from_euler(result, order_);
        const Quat upper = from_euler(value, order_);
        const Quat lower =
            additive ? whole * power(upper, -weight) : upper * power(upper.conjugate() * whole, 1 / (1 - weight));
        return nearest_euler(lower, order_, result);
    }
    return (result - weight * value) / (additive ? 1 : 1 - weight);
}

std::optional<Warning> layer_order_warning(const Scene& scene, const Stack& stack) {
    for (std::size_t above = 1; above < stack.layers.size(); ++above) {
        const Layer& layer = scene.layers[stack.layers[above]];
        for (const auto& [target, driver] : layer.drivers) {
            const auto& [joint, property] = target;
            if (property == part_names[rotation] && !layer.turns_by_channel &&
                scene.models[joint].order != EulerOrder::xyz) {
                return Warning{"layered_rotation_order",
                               "in take " + excerpt(stack.name) + ", layers blend the rotation of joint " +
                                   excerpt(scene.skeleton[joint].name) +
                                   ", whose order is not XYZ; programs differ on such a pose, so bake the layers"};
            }
        }
    }
    return std::nullopt;
}

}  // namespace footplant::fbx
