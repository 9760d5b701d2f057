#include "footplant/io/gltf/editing.h"

#include <algorithm>

#include "footplant/io/limits.h"

namespace footplant::gltf {
namespace {

/// The time of a new key, and how far it lies from a frame toward the next.
struct KeyPlace {
    float time = 0;
    int frame = 0;
    double share = 0;
};

/// Strictly rising, as glTF demands.
std::vector<KeyPlace> place_keys(const FrameGrid& grid, const Sampler* old) {
    constexpr double same_key = 1e-3;  // In frames.
    const std::vector<float> no_keys;
    const std::vector<float>& keys = old != nullptr ? *old->times : no_keys;
    std::vector<KeyPlace> places;
    const auto add = [&](double time, int frame, double share) {
        if (places.empty() || time > places.back().time) {
            places.push_back({static_cast<float>(time), frame, share});
        }
    };
    auto key = keys.begin();
    double time = grid.time(0);
    for (int frame = 0; frame + 1 < grid.frames; ++frame) {
        const double next = grid.time(frame + 1);
        add(time, frame, 0);
        for (; key != keys.end() && *key < next; ++key) {
            if (std::min(*key - time, next - *key) * grid.fps > same_key) {
                add(*key, frame, (*key - time) / (next - time));
            }
        }
        time = next;
    }
    add(time, static_cast<int>(grid.frames) - 1, 0);
    return places;
}

Value edited(const Value& old, const std::vector<Vec3>& shifts, const KeyPlace& place) {
    Vec3 shift = shifts[place.frame];
    if (place.share > 0) {
        shift += place.share * (shifts[place.frame + 1] - shift);
    }
    return old + Value(shift.x(), shift.y(), shift.z(), 0);
}

Value edited(const Value& old, const std::vector<Quat>& turns, const KeyPlace& place) {
    constexpr double unit_tolerance = 1e-6;
    const Quat turn =
        place.share > 0 ? Quat(turns[place.frame].slerp(place.share, turns[place.frame + 1])) : turns[place.frame];
    const bool stays = turn.vec() == Vec3::Zero() && std::abs(old.norm() - 1) < unit_tolerance;
    return stays ? old : Value((turn * Quat(old)).coeffs().normalized());
}

template <typename Change>
void replace_sampler(const Target& target, const Value& rest, const std::vector<Change>& changes,
                     Animation& animation) {
    const Sampler* old = animation.find(target);
    const int width = target.property == Property::rotation ? 4 : 3;
    const bool has_steps = old != nullptr && old->has_steps();
    std::vector<float> times;
    std::vector<float> values;
    Value previous = Value::Zero();
    for (const KeyPlace& place : place_keys(animation.grid, old)) {
        Value before = old != nullptr ? old->at(place.time) : rest;
        before = is_usable(before, target.property) ? before : rest;
        Value value = edited(before, changes, place);
        value = is_usable(value, target.property) ? value : before;
        if (width == 4 && value.dot(previous) < 0) {
            value = -value;  // The same rotation, on the side from which every player takes the short way.
        }
        previous = value;
        times.push_back(place.time);
        for (int part = 0; part < width; ++part) {
            values.push_back(static_cast<float>(value[part]));
        }
    }
    Sampler sampler{old != nullptr && *old->times == times
                        ? old->times
                        : std::make_shared<const std::vector<float>>(std::move(times)),
                    Accessor(std::move(values), width), has_steps ? Interpolation::step : Interpolation::linear};
    const std::optional<std::size_t> channel = old != nullptr ? animation.properties.at(target).channel : std::nullopt;
    animation.properties.insert_or_assign(target, AnimatedProperty{std::move(sampler), channel, true});
}

Value value_of(const Transform& pose, Property property) {
    if (property == Property::rotation) {
        return pose.rotation.coeffs();
    }
    const Vec3& vector = property == Property::translation ? pose.translation : pose.scale;
    return {vector.x(), vector.y(), vector.z(), 0};
}

}  // namespace

bool is_usable(const Value& value, Property property) {
    constexpr double shortest_rotation = 1e-6;
    return (value.array().abs() <= limits::magnitude).all() &&
           (property != Property::rotation || value.squaredNorm() > square(shortest_rotation));
}

void apply_edit(const TrackEdit& edit, const Joint& joint, Animation& animation) {
    if (joint.can_translate[0] &&
        std::ranges::any_of(edit.shift, [](const Vec3& shift) { return shift != Vec3::Zero(); })) {
        replace_sampler({edit.joint, Property::translation}, value_of(joint.rest, Property::translation), edit.shift,
                        animation);
    }
    if (joint.rotation_channels > 0 &&
        std::ranges::any_of(edit.turn, [](const Quat& turn) { return turn.vec() != Vec3::Zero(); })) {
        replace_sampler({edit.joint, Property::rotation}, value_of(joint.rest, Property::rotation), edit.turn,
                        animation);
    }
}

}  // namespace footplant::gltf
