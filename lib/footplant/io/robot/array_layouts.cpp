// The keys under which retargeters and training code store a trajectory.

#include "footplant/io/limits.h"
#include "footplant/io/robot/open_robot.h"
#include "footplant/io/robot/trajectory.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

using arrays::ArrayFile;
using arrays::Keys;
using arrays::NdArray;
using arrays::Shape;

/// Those with an array for each part of the pose.
struct KeyedLayout {
    const char* name;
    const char* position;
    const char* rotation;
    const char* angles;
};

constexpr std::array keyed_layouts = {KeyedLayout{"gmr", "root_pos", "root_rot", "dof_pos"},
                                      KeyedLayout{"asap", "root_trans_offset", "root_rot", "dof"},
                                      KeyedLayout{"phuma", "root_trans", "root_ori", "dof_pos"},
                                      KeyedLayout{"beyondmimic", "body_pos_w", "body_quat_w", "joint_pos"},
                                      KeyedLayout{"isaac_amp", "body_positions", "body_rotations", "dof_positions"}};

const KeyedLayout* keyed_layout_of(const ArrayFile& file, const std::string& clip) {
    const auto* layout = std::ranges::find_if(keyed_layouts, [&](const KeyedLayout& one) {
        return file.key_among({clip + one.position}) && file.key_among({clip + one.rotation}) &&
               file.key_among({clip + one.angles});
    });
    return layout != keyed_layouts.end() ? layout : nullptr;
}

class ArrayLayoutReader {
public:
    ArrayLayoutReader(ArrayFile& file, const Model& model) : file_(file), model_(model) {}

    [[nodiscard]] Trajectory read() && {
        const KeyedLayout* layout = keyed_layout_of(file_, "");
        NdArray& values = *file_.find(layout != nullptr ? Keys{layout->angles} : Keys{"qpos", ""});
        arrays::require_floats(values);
        if (values.shape().size() != 2) {
            refuse_shape(values, "(frames, values)");
        }
        frames_ = values.shape()[0];
        const Keys names = file_.texts({"joint_names", "dof_names"});
        const std::size_t angles = names.empty() ? model_.coordinates.size() : names.size();
        if (layout == nullptr) {
            trajectory_ = names.empty() || values.shape()[1] < root_values + angles
                              ? trajectory_in_rows(values, 0, values.shape()[1], model_)
                              : in_named_rows(values, angles);
            if (file_.key_among({"qpos"})) {
                trajectory_.rotation_kind = RotationKind::wxyz;
                trajectory_.has_usual_order = true;
            }
        } else if (values.shape()[1] == root_values + angles && file_.key_among({"body_pos_w"})) {
            trajectory_ = in_named_rows(values, angles);
            trajectory_.layout = "holosoma";
        } else if (values.shape()[1] == angles) {
            read_keyed(*layout, values);
        } else if (names.empty()) {
            refuse_width(model_, values.name(), static_cast<std::ptrdiff_t>(values.shape()[1]));
        } else {
            refuse_shape(values, "(frames, " + std::to_string(angles) + "), with an angle for each name");
        }
        trajectory_.order = names.empty() ? std::vector<int>() : order_by_names(model_, names, file_.path().string());
        add_derived(angles);
        return std::move(trajectory_);
    }

private:
    [[noreturn]] static void refuse_shape(const NdArray& array, const std::string& wanted) {
        throw Error(array.name() + ": its shape is " + arrays::shape_text(array.shape()) + ", where " + wanted +
                    " is expected; save one clip, with as many frames in each array");
    }

    /// Null if it has none of `keys`. `extents` follow that of the frames, and zero is any.
    NdArray* by_frame(const Keys& keys, Shape extents) {
        NdArray* array = file_.find(keys);
        if (array == nullptr) {
            return nullptr;
        }
        arrays::require_floats(*array);
        extents.insert(extents.begin(), frames_);
        for (std::size_t axis = 0; axis < std::min(extents.size(), array->shape().size()); ++axis) {
            extents[axis] = extents[axis] == 0 ? array->shape()[axis] : extents[axis];
        }
        if (array->shape() != extents) {
            refuse_shape(*array, arrays::shape_text(extents));
        }
        return array;
    }

    /// The same for what is derived. One that is laid out in some other way is left, and warned of.
    NdArray* derived(const Keys& keys, const Shape& extents) {
        const Shape shape = file_.shape_of_floats(file_.key_among(keys).value_or("?")).value_or(Shape());
        const auto fits = [](std::size_t extent, std::size_t wanted) {
            return extent > 0 && (wanted == 0 || extent == wanted);
        };
        const bool is_usable = !shape.empty() && shape[0] == frames_ &&
                               std::equal(shape.begin() + 1, shape.end(), extents.begin(), extents.end(), fits);
        return is_usable ? by_frame(keys, extents) : nullptr;
    }

    [[nodiscard]] Trajectory in_named_rows(NdArray& rows, std::size_t angles) const {
        return {.layout = "qpos",
                .frames = static_cast<int>(frames_),
                .position = series_in(&rows, 0, 3),
                .rotation = series_in(&rows, 3, 4),
                .rotation_kind = RotationKind::wxyz,
                .angles = series_in(&rows, root_values, angles)};
    }

    void read_keyed(const KeyedLayout& layout, NdArray& angles) {
        const bool is_by_body = std::string_view(layout.position).starts_with("body");
        NdArray* positions = by_frame({layout.position}, is_by_body ? Shape{0, 3} : Shape{3});
        NdArray* rotations = by_frame({layout.rotation}, is_by_body ? Shape{positions->shape()[1], 4} : Shape{4});
        const Keys names = is_by_body ? file_.texts({"body_names"}) : Keys();
        const auto named_root =
            static_cast<std::size_t>(std::ranges::find(names, model_.links.front().name) - names.begin());
        const std::size_t root = named_root < std::min(names.size(), positions->shape()[1]) ? named_root : 0;
        trajectory_ = {.layout = layout.name,
                       .frames = static_cast<int>(frames_),
                       .position = series_in(positions, 3 * root, 3),
                       .rotation = series_in(rotations, 4 * root, 4),
                       .rotation_kind = is_by_body ? RotationKind::wxyz : RotationKind::xyzw,
                       .angles = series_in(&angles, 0, angles.shape()[1])};
    }

    void add_derived(std::size_t angles) {
        const Keys rate_keys = {"joint_vel", "dof_vel", "dof_velocities", "qvel"};
        StoredBody root{.velocity = series_in(derived({"root_vel", "root_lin_vel"}, {3}), 0, 3),
                        .spin = series_in(derived({"root_ang_vel"}, {3}), 0, 3)};
        trajectory_.rates = series_in(derived(rate_keys, {angles}), 0, angles);
        if (NdArray* rates = derived(rate_keys, {root_rates + angles})) {
            root = {.velocity = series_in(rates, 0, 3), .spin = series_in(rates, 3, 3)};
            trajectory_.rates = series_in(rates, root_rates, angles);
        }
        trajectory_.bodies = {root};
        if (NdArray* turns = derived({"pose_aa"}, {0, 3}); turns != nullptr && turns->shape()[1] > angles) {
            trajectory_.axis_angles = series_in(turns, 0, 3 * (1 + angles));
        } else if (turns != nullptr) {
            refuse_shape(*turns, "a row for the root and for each angle");
        }
        // They are the person's that it was retargeted from.
        derived({"smpl_joints"}, {0, 3});
        add_bodies({"local_body_pos"}, {"link_body_list"}, true);
        add_bodies({"body_pos_w", "body_positions"}, {"body_names"}, false);
    }

    void add_bodies(const Keys& keys, const Keys& name_keys, bool is_local) {
        NdArray* positions = derived(keys, {0, 3});
        const std::size_t bodies = positions != nullptr ? positions->shape()[1] : 0;
        if (bodies > limits::robot_links) {
            refuse_shape(*positions, "an array of at most " + std::to_string(limits::robot_links) + " bodies");
        }
        const auto beside = [&](const Keys& own, std::size_t width) {
            return is_local || bodies == 0 ? nullptr : derived(own, {bodies, width});
        };
        NdArray* rotations = beside({"body_quat_w", "body_rotations"}, 4);
        NdArray* velocities = beside({"body_lin_vel_w", "body_linear_velocities"}, 3);
        NdArray* spins = beside({"body_ang_vel_w", "body_angular_velocities"}, 3);
        const Keys names = file_.texts(name_keys);
        for (std::size_t i = 0; i < bodies; ++i) {
            StoredBody body{
                names.size() == bodies ? names[i] : "", series_in(positions, 3 * i, 3), series_in(rotations, 4 * i, 4),
                series_in(velocities, 3 * i, 3),        series_in(spins, 3 * i, 3),     is_local};
            if (positions == trajectory_.position.array && body.position.columns == trajectory_.position.columns) {
                body.position = body.rotation = {};
            }
            trajectory_.bodies.push_back(std::move(body));
        }
    }

    ArrayFile& file_;
    const Model& model_;
    std::size_t frames_ = 0;
    Trajectory trajectory_;
};

}  // namespace

bool holds_trajectory(const ArrayFile& file, const std::string& clip) {
    return keyed_layout_of(file, clip) != nullptr || file.key_among({clip + "qpos"});
}

bool looks_like_qpos(ArrayFile file) {
    const Shape shape = file.shape_of_floats("").value_or(Shape());
    constexpr std::size_t fewest_values = 11;
    if (shape.size() != 2 || shape[0] == 0 || shape[1] < fewest_values) {
        return false;
    }
    return has_quaternion_at(*file.find({""}), 3);
}

Trajectory trajectory_in_arrays(ArrayFile& file, const Model& model) {
    return ArrayLayoutReader(file, model).read();
}

}  // namespace footplant::robot
