#include "footplant/io/fbx/apply_edits.h"

#include <algorithm>

#include "footplant/core/motion/spread.h"
#include "footplant/io/fbx/curve_writer.h"
#include "footplant/io/fbx/evaluate.h"
#include "footplant/io/fbx/inherit.h"
#include "footplant/io/fbx/layers.h"
#include "footplant/io/text.h"

namespace footplant::fbx {
namespace {

constexpr double quarter_turn = 90;

/// The values that a part of a joint is to have. Those of a frame that does not change are left out.
using Changes = std::vector<std::optional<Vec3>>;

bool is_identity(const Quat& turn) {
    return turn.vec().isZero(0);
}

/// The angles of `model` that give `turned`, the Euler part of its rotation, or the nearest that its limits allow.
Vec3 angles_for(const Model& model, const Quat& turned, const Vec3& old_angles) {
    const std::optional<int> hinge = model.hinge_channel();
    if (!hinge) {
        return model.limits[rotation].clamp(nearest_euler(turned, model.order, old_angles));
    }
    Vec3 ahead = old_angles;
    ahead[*hinge] += quarter_turn;
    const Quat back = from_euler(old_angles, model.order).conjugate();
    const Vec3 axis = (back * from_euler(ahead, model.order)).vec().normalized();
    const Quat change = back * turned;
    Vec3 angles = old_angles;
    angles[*hinge] += nearest_angle(2 * degrees(std::atan2(change.vec().dot(axis), change.w())), 0);
    return model.limits[rotation].clamp(angles);
}

/// Respells angles that jump from one frame to the next: linear keys would swing the limb through the difference.
void make_continuous(std::vector<Vec3>& angles, const Model& model) {
    constexpr double rounding = 1e-6;
    for (std::size_t frame = 1; frame < angles.size(); ++frame) {
        const Vec3& previous = angles[frame - 1];
        if (!is_sound(previous) || !((angles[frame] - previous).cwiseAbs().maxCoeff() > quarter_turn)) {
            continue;
        }
        const Vec3 nearest = nearest_euler(from_euler(angles[frame], model.order), model.order, previous);
        const Vec3 allowed = model.limits[rotation].clamp(nearest);
        if ((allowed - nearest).isZero(rounding) && !(allowed - angles[frame]).isZero(rounding)) {
            angles[frame] = allowed;
        }
    }
}

/// The new keys of a part of a joint, as CurveWriter takes them.
struct PartKeys {
    int layer = no_object;
    int joint = no_joint;
    Part part = translation;
    ChannelKeys keys;
    Vec3 defaults = Vec3::Zero();
};

/// Turns the edits of one take into keys.
class TakeWriter {
public:
    TakeWriter(const Scene& scene, const Take& take) : scene_(&scene), take_(&take), ticks_(take.ticks()) {}

    [[nodiscard]] std::vector<PartKeys> keys_of(const std::vector<TrackEdit>& tracks) && {
        std::map<int, const TrackEdit*> edits;
        std::vector<int> edited;
        for (const TrackEdit& edit : tracks) {
            if (!std::ranges::all_of(edit.turn, is_identity) ||
                !std::ranges::all_of(edit.shift, [](const Vec3& one) { return one.isZero(0); })) {
                edits[edit.joint] = &edit;
                edited.push_back(edit.joint);
            }
        }
        const std::vector<int> chain = scene_->skeleton.with_ancestors(edited);
        find_shift_maps(chain);
        const TrackEdit untouched;
        for (const int joint : chain) {
            write_joint(joint, edits.contains(joint) ? *edits[joint] : untouched);
        }
        return std::move(written_);
    }

private:
    [[nodiscard]] int frames() const { return take_->info.frames; }

    [[nodiscard]] LayeredValue value_of(int joint, Part part) const {
        return {*scene_, {take_->stack, joint, part}, ticks_};
    }

    /// The property as the native reader has it.
    [[nodiscard]] Channel<Vec3> as_read(const LayeredValue& value, int joint, Part part) const {
        const Model& model = scene_->models[joint];
        Channel<Vec3> channel = value.blended();
        for (Vec3& sample : channel.values) {
            sample = model.limits[part].clamp(is_sound(sample) ? sample : model.rest[part]);
        }
        return channel;
    }

    void find_shift_maps(const std::vector<int>& chain) {
        std::vector<Track> tracks(scene_->models.size());
        for (const int joint : chain) {
            tracks[joint].scale = as_read(value_of(joint, scaling), joint, scaling);
        }
        if (needs_folding(*scene_, chain, tracks)) {
            tracks = local_tracks(*scene_, *take_, ticks_, chain, {});
            shift_maps_ = fold_inheritance(*scene_, chain, frames(), tracks);
        }
    }

    void write_joint(int joint, const TrackEdit& edit) {
        const Model& model = scene_->models[joint];
        const std::array<LayeredValue, 3> values = {value_of(joint, translation), value_of(joint, rotation),
                                                    value_of(joint, scaling)};
        std::array<Channel<Vec3>, 3> old;
        for (const Part part : parts) {
            old[part] = as_read(values[part], joint, part);
        }
        std::array<Changes, 3> changes = {Changes(frames()), Changes(edit.turn.size()), Changes()};
        for (int frame = 0; frame < frames(); ++frame) {
            Vec3 shift = edit.shift.empty() ? Vec3::Zero() : edit.shift[frame];
            if (!shift_maps_.empty()) {
                shift = shift_maps_[joint][frame] * shift;
            }
            if (!edit.turn.empty() && !is_identity(edit.turn[frame])) {
                const Vec3& before = old[rotation][frame];
                const Quat turned =
                    model.pre.conjugate() * edit.turn[frame] * model.pre * from_euler(before, model.order);
                const Vec3 after = angles_for(model, turned.normalized(), before);
                changes[rotation][frame] = after;
                if (model.has_pivots) {  // It is to turn about its origin, not about its pivot.
                    shift += model.pivot_shift(model.orientation(before), old[scaling][frame]) -
                             model.pivot_shift(model.orientation(after), old[scaling][frame]);
                }
            }
            if (!shift.isZero(0)) {
                changes[translation][frame] = model.limits[translation].clamp(old[translation][frame] + shift);
            }
        }
        for (const Part part : parts) {
            write_part({take_->stack, joint, part}, values[part], changes[part]);
        }
    }

    /// What the base layer must hold at each frame.
    [[nodiscard]] std::vector<Vec3> base_values(const Subject& subject, const LayeredValue& value,
                                                const Changes& changes) const {
        std::vector<Vec3> values = value.base().values.values;
        values.resize(ticks_.size(), Vec3(values.front()));
        for (int frame = 0; frame < std::ssize(changes); ++frame) {
            if (!changes[frame]) {
                continue;
            }
            const std::optional<Vec3> base = value.base_for(*changes[frame], frame);
            if (!base || !is_sound(*base)) {
                throw Error(scene_->tree.file + ": in take " + excerpt(take_->info.name) + ", frame " +
                            std::to_string(frame) + " of joint " + excerpt(scene_->skeleton[subject.joint].name) +
                            " cannot be changed under its animation layers; merge the layers, and export it again");
            }
            values[frame] = *base;
        }
        return values;
    }

    /// Writes the channels that change. It also bakes those that bend between keys, since readers that drop tangents
    /// would put the feet elsewhere than we did.
    void write_part(const Subject& subject, const LayeredValue& value, const Changes& changes) {
        constexpr double unseen = 1e-7;
        const Contribution& base = value.base();
        std::array<const Curve*, 3> curves{};
        std::array<bool, 3> bends{};
        for (int axis = 0; axis < 3 && base.driver != nullptr; ++axis) {
            curves[axis] = scene_->keyed_curve(base.driver->curve_node, axis);
            bends[axis] = curves[axis] != nullptr && curves[axis]->bends_at(ticks_);
        }
        if (bends == std::array<bool, 3>{} &&
            std::ranges::none_of(changes, [](const auto& change) { return change.has_value(); })) {
            return;
        }
        std::vector<Vec3> values = base_values(subject, value, changes);
        if (subject.part == rotation && !value.is_layered()) {
            make_continuous(values, scene_->models[subject.joint]);
        }
        ChannelKeys keys;
        for (int axis = 0; axis < 3; ++axis) {
            bool differs = bends[axis];
            for (int frame = 0; frame < frames() && !differs; ++frame) {
                differs = std::abs(values[frame][axis] - base.values[frame][axis]) > unseen;
            }
            if (differs) {
                // A lone key holds at all times. If it were kept, its time would become part of the take.
                const bool has_span = curves[axis] != nullptr && curves[axis]->times().size() > 1;
                keys[axis] = channel_keys(has_span ? curves[axis] : nullptr, values, axis, subject.part);
            }
        }
        written_.push_back({base.layer, subject.joint, subject.part, std::move(keys), base.values[0]});
    }

    /// A key on every frame, between those that `old` has outside the take.
    [[nodiscard]] std::vector<Key> channel_keys(const Curve* old, const std::vector<Vec3>& values, int axis,
                                                Part part) const {
        std::vector<Key> keys = old == nullptr ? std::vector<Key>() : old->keys_before(ticks_.front());
        keys.reserve(keys.size() + ticks_.size());
        for (std::size_t frame = 0; frame < ticks_.size(); ++frame) {
            keys.push_back({ticks_[frame], static_cast<float>(values[frame][axis])});
        }
        if (const std::vector<Key> later = old == nullptr ? std::vector<Key>() : old->keys_from(ticks_.back());
            later.size() > 1) {
            const bool respelled = part == rotation && std::abs(keys.back().value - later.front().value) > quarter_turn;
            keys.back().onward = respelled ? Segment{Segment::Shape::hold} : later.front().onward;
            keys.insert(keys.end(), later.begin() + 1, later.end());
        }
        return keys;
    }

    const Scene* scene_;
    const Take* take_;
    std::vector<PartKeys> written_;
    std::vector<Tick> ticks_;
    std::vector<std::vector<Mat3>> shift_maps_;  ///< As fold_inheritance gives them. Empty if nothing is folded.
};

void write_curve(const Scene& scene, const Take& take, const AddedCurve& curve, CurveWriter& writer) {
    const std::vector<Tick> ticks = take.ticks();
    writer.set_custom(scene.stacks[take.stack].layers.front(), curve.joint, curve.name,
                      tabulate<Key>(count(ticks), [&](int frame) {
                          return Key{ticks[frame], curve.values[frame]};
                      }));
}

}  // namespace

std::optional<std::string> apply_edits(const Scene& scene, const std::vector<Take>& takes, const Edits& edits) {
    constexpr int takes_at_a_time = 16;  // Keys take several times the memory of their records.
    CurveWriter writer(scene);
    for (int first = 0; first < count(edits.takes); first += takes_at_a_time) {
        const auto some = std::span(edits.takes).subspan(first);
        const auto written = tabulate<std::vector<PartKeys>>(
            std::min(takes_at_a_time, count(edits.takes) - first), edits.spread,
            [&](int i) { return TakeWriter(scene, takes.at(some[i].take)).keys_of(some[i].tracks); });
        for (int i = 0; i < count(written); ++i) {
            for (const auto& [layer, joint, part, keys, defaults] : written[i]) {
                writer.set_part(layer, joint, part, keys, defaults);
            }
            for (const AddedCurve& curve : some[i].curves) {
                write_curve(scene, takes[some[i].take], curve, writer);
            }
        }
    }
    return writer.finish();
}

}  // namespace footplant::fbx
