#include "footplant/io/arrays/joint_positions.h"

#include <cmath>

#include "footplant/io/arrays/feature_array.h"
#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {
namespace {

class JointPositions : public Positions {
public:
    JointPositions(NdArray& array, Layout layout, const JointOrder& order)
        : array_(array),
          layout_(std::move(layout)),
          hips_(order.has_pelvis ? std::vector<int>() : std::vector{order.legs[0][0], order.legs[1][0]}) {}

    [[nodiscard]] std::vector<Path> read(int sample, const std::vector<int>& frames) const override {
        auto paths = tabulate<Path>(joints(), [&](int joint) {
            return tabulate<Vec3>(count(frames), [&](int i) {
                return vector_at(array_, layout_.index(sample, frames[i], joint), layout_.values.stride);
            });
        });
        if (!hips_.empty()) {
            paths.push_back(tabulate<Vec3>(
                count(frames), [&](int i) -> Vec3 { return (paths[hips_[0]][i] + paths[hips_[1]][i]) / 2; }));
        }
        return paths;
    }

    [[nodiscard]] bool has_rotations() const override { return !rotations_.empty(); }

    [[nodiscard]] std::vector<std::vector<Quat>> rotations(int sample, const std::vector<int>& frames) const override {
        return rotations_in(rotations_.front(), sample, frames);
    }

    void check(int sample, const std::vector<int>& frames) const override {
        Positions::check(sample, frames);
        for (const RotationArray& rotations : rotations_) {
            std::ignore = rotations_in(rotations, sample, frames);
        }
        for (int i = 0; i < count(frames) && root_ != nullptr; ++i) {
            std::ignore = vector_at(*root_, 3 * row_of(sample, frames[i]));
        }
    }

    void move(int sample, const PoseChange& change) override {
        const std::size_t stride = layout_.values.stride;
        for (int frame = 0; frame < count(change.moves.front()); ++frame) {
            const std::size_t row = row_of(sample, frame);
            for (int joint = 0; joint < joints(); ++joint) {
                const std::size_t index = layout_.index(sample, frame, joint);
                set_vector(array_, index, vector_at(array_, index, stride) + change.moves[joint][frame], stride);
                if (has_rotations()) {
                    rotations_.front().turn(row, joint, change.world_turns[joint][frame]);
                }
            }
            for (const TrackEdit& edit : change.edits) {
                if (rotations_.size() > 1 && !edit.turn.empty()) {
                    rotations_.back().turn(row, edit.joint, edit.turn[frame]);
                }
            }
            if (root_ != nullptr) {
                set_vector(*root_, 3 * row, vector_at(*root_, 3 * row) + change.moves[change.root][frame]);
            }
        }
    }

    void find_kimodo_arrays(ArrayFile& file) {
        const std::size_t rows = layout_.samples.extent * layout_.frames.extent;
        for (const char* key : {"global_rot_mats", "local_rot_mats"}) {
            NdArray* matrices = hips_.empty() ? file.find({key}) : nullptr;
            if (matrices == nullptr) {
                break;
            }
            rotations_.emplace_back(*matrices, RotationForm{RotationForm::matrix}, rows, joints());
        }
        NdArray* root = file.find({"root_positions"});
        root_ = root != nullptr && root->size() == 3 * rows && root->is_float() ? root : nullptr;
    }

    void bridge(Contents& contents, int sample) const {
        for (int joint = 0; joint < joints(); ++joint) {
            contents.bridge(sample, joint,
                            {&array_, layout_.index(sample, 0, joint), layout_.frames.stride, 3, layout_.values.stride},
                            false);
            for (const RotationArray& rotations : rotations_) {
                contents.bridge(sample, joint, rotations.cells(row_of(sample, 0), joint), true);
            }
        }
        if (root_ != nullptr) {
            contents.bridge(sample, 0, {root_, 3 * row_of(sample, 0), 3}, false);
        }
    }

private:
    [[nodiscard]] int joints() const { return static_cast<int>(layout_.joints.extent); }
    [[nodiscard]] std::size_t row_of(int sample, int frame) const { return sample * layout_.frames.extent + frame; }

    [[nodiscard]] std::vector<std::vector<Quat>> rotations_in(const RotationArray& rotations, int sample,
                                                              const std::vector<int>& frames) const {
        return tabulate<std::vector<Quat>>(joints(), [&](int joint) {
            return tabulate<Quat>(count(frames), [&](int i) { return rotations.at(row_of(sample, frames[i]), joint); });
        });
    }

    NdArray& array_;
    Layout layout_;
    std::vector<int> hips_;                 ///< Of an order that has no pelvis, which is then midway between them.
    std::vector<RotationArray> rotations_;  ///< None, the world rotations, or those and the local ones.
    NdArray* root_ = nullptr;
};

/// The `sample_frames`, each put off until a frame with no gap. If they all have one, they stay.
std::vector<int> whole_frames(const NdArray& array, const Layout& layout, int sample, int frames) {
    const auto has_gap = [&](int frame) {
        for (std::size_t i = 0; i < 3 * layout.joints.extent; ++i) {
            if (std::isnan(
                    array.at(layout.index(sample, frame, static_cast<int>(i / 3)) + i % 3 * layout.values.stride))) {
                return true;
            }
        }
        return false;
    };
    std::vector<int> whole;
    int next = 0;
    for (const int frame : sample_frames(frames)) {
        for (next = std::max(next, frame); next < frames && has_gap(next);) {
            ++next;
        }
        whole.resize(whole.size() + (next < frames ? 1 : 0), next);
    }
    return whole.empty() ? sample_frames(frames) : whole;
}

/// Whether most samples are bodies of that order. The takes are not known yet.
bool has_bodies_of(const JointOrder& order, NdArray& array, const Layout& layout, const NdArray* lengths) {
    return holds_for_most(static_cast<int>(layout.samples.extent), [&](int sample) -> std::optional<bool> {
        auto length = static_cast<double>(layout.frames.extent);
        if (lengths != nullptr && lengths->size() == layout.samples.extent && lengths->at(sample) >= 0) {
            length = std::min(length, lengths->at(sample));
        }
        const int frames = unpadded_length(array, layout, sample, static_cast<int>(length));
        if (frames == 0) {
            return std::nullopt;
        }
        return has_legs_of(
            order, JointPositions(array, layout, order).read(sample, whole_frames(array, layout, sample, frames)));
    });
}

/// Whether the shape may be (3, T, 3 J), whose first axis `layouts_of` takes for the coordinates.
bool may_be_batch_of_three_rows(const Shape& shape) {
    return shape.size() == 3 && shape.front() == 3 && shape.back() % 3 == 0;
}

}  // namespace

std::optional<JointLayout> read_as_joints(ArrayFile& file, NdArray& array, const ArrayOptions& options) {
    std::vector<Layout> layouts = layouts_of(array, 3, true, options.layout);
    std::vector<JointOrder> orders;
    std::exception_ptr bad_value;
    const auto is_no_body = [&](const Layout& layout) {
        if (describes_skeleton(options)) {
            // Nothing tells its joints from its frames but their number, or the habit of the coordinates coming next.
            const bool has_size = options.parents.empty() || options.parents.size() == layout.joints.extent;
            return options.layout.empty() && (layout.letters.find("JC") == std::string::npos || !has_size);
        }
        for (JointOrder& order : known_orders(static_cast<int>(layout.joints.extent))) {
            try {
                if (has_bodies_of(order, array, layout, file.find({"lengths"}))) {
                    orders.push_back(std::move(order));
                    return false;
                }
            } catch (const Error&) {
                bad_value = std::current_exception();
            }
        }
        return true;
    };
    std::erase_if(layouts, is_no_body);
    // Only the bones of a known skeleton can confirm that reading.
    if (layouts.empty() && options.layout.empty() && !describes_skeleton(options) &&
        may_be_batch_of_three_rows(array.shape())) {
        layouts = layouts_of(array, 3, true, "NTJC");
        std::erase_if(layouts, is_no_body);
    }
    // MediaPipe gives each landmark a fourth value, its visibility.
    if (const Shape& shape = array.shape();
        layouts.empty() && !describes_skeleton(options) && shape.size() > 2 && shape.back() == 4) {
        layouts = layouts_of(array, 4, true, options.layout);
        std::erase_if(layouts, [&](const Layout& layout) {
            return layout.joints.extent != mediapipe_landmarks || is_no_body(layout);
        });
    }
    if (layouts.empty()) {
        if (bad_value && feature_layouts(array, options.layout).empty()) {
            std::rethrow_exception(bad_value);
        }
        return std::nullopt;
    }
    const Layout layout = only_layout(array, layouts, !options.layout.empty());
    return JointLayout{layout, orders.empty()
                                   ? described_order(options, static_cast<int>(layout.joints.extent), array.name())
                                   : orders.front()};
}

std::unique_ptr<Positions> open_joints(Contents& contents, NdArray& array, const Layout& layout,
                                       const JointOrder& order) {
    auto positions = std::make_unique<JointPositions>(array, layout, order);
    positions->find_kimodo_arrays(*contents.file);
    for (const int sample : usable_takes(contents.takes)) {
        positions->bridge(contents, sample);
    }
    return positions;
}

int unpadded_length(const NdArray& array, const Layout& layout, int sample, int frames) {
    const auto is_padding = [&](int frame) {
        for (std::size_t i = 0; i < layout.joints.extent * layout.values.extent; ++i) {
            const std::size_t index = layout.index(sample, frame, static_cast<int>(i / layout.values.extent));
            if (std::abs(array.at(index + i % layout.values.extent * layout.values.stride)) > 0) {
                return false;
            }
        }
        return true;
    };
    while (frames > 0 && is_padding(frames - 1)) {
        --frames;
    }
    return frames;
}

}  // namespace footplant::arrays
