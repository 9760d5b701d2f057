#pragma once

// Where a file keeps a robot's pose, and all that is derived from it.

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/robot/model.h"

namespace footplant::robot {

/// The root's position and quaternion, with which a row like MuJoCo's `qpos` begins.
inline constexpr std::size_t root_values = 7;
/// The same for `qvel`: its velocity and its angular velocity.
inline constexpr std::size_t root_rates = 6;

/// The values of one quantity, frame by frame. It may be absent as a whole, or in some of its values.
struct Series {
    static constexpr std::size_t absent = -1;

    arrays::NdArray* array = nullptr;  ///< Its first axis is time.
    std::vector<std::size_t> columns;  ///< Within a frame.
    double unit = 1;                   ///< In metres or radians.

    [[nodiscard]] bool exists() const { return array != nullptr; }
    [[nodiscard]] bool has(int value) const { return value >= 0 && value < count(columns) && columns[value] != absent; }
    /// Throws Error unless that is a usable number.
    [[nodiscard]] double at(int frame, int value) const;
    [[nodiscard]] Vec3 vector(int frame) const { return {at(frame, 0), at(frame, 1), at(frame, 2)}; }
    void set(int frame, int value, double number) const;
    void add(int frame, const Vec3& change) const;
};

/// `size` values from `first` on.
[[nodiscard]] Series series_in(arrays::NdArray* array, std::size_t first, std::size_t size);

enum class RotationKind { wxyz, xyzw, euler, axis_angle };

/// Euler angles are in degrees, about the fixed X, Y and Z.
[[nodiscard]] Quat rotation_at(const Series& series, RotationKind kind, int frame);
/// Turns the stored rotation in the world. A quaternion keeps its sign and its length.
void turn_rotation(const Series& series, RotationKind kind, int frame, const Quat& turn);

/// What a file stores of a link, or of a point on one.
struct StoredBody {
    std::string name;
    Series position;  ///< Absent for the root, whose position is the trajectory's.
    Series rotation;  ///< A quaternion in the order of the root's.
    Series velocity;
    Series spin;
    bool is_local = false;  ///< Its position is in the root's frame.

    [[nodiscard]] Vec3 world_position(const WorldTransform& root, int frame) const {
        return is_local ? root.to_world(position.vector(frame)) : position.vector(frame);
    }
};

struct Trajectory {
    std::string layout;
    int frames = 0;
    double usual_fps = 30;
    double shown_fps = 0;  ///< What its times or its velocities show. Zero for nothing.
    Series position;
    Series rotation;
    RotationKind rotation_kind = RotationKind::xyzw;
    bool has_usual_order = true;  ///< Its layout has a convention for the order of a quaternion.
    Series angles;
    /// By coordinate of the model, its place in `angles`, or -1. Empty while the order is not known.
    std::vector<int> order;
    Series rates;        ///< In the order of `angles`.
    Series axis_angles;  ///< Three values for the root, and then for each of `angles`.
    std::vector<StoredBody> bodies;
    arrays::Keys stale;  ///< What else it has for each frame.

    /// Of one coordinate of `model`.
    [[nodiscard]] double value(const Model& model, int coordinate, int frame) const;
    /// By joint, with `joints` loaded.
    [[nodiscard]] std::vector<Track> tracks(const Model& model, const std::vector<int>& joints,
                                            const std::vector<int>& at) const;
    [[nodiscard]] WorldTransform root(int frame) const {
        return {rotation_at(rotation, rotation_kind, frame).toRotationMatrix(), position.vector(frame)};
    }
    /// By joint, in the world.
    [[nodiscard]] std::vector<WorldTransform> pose(const Model& model, int frame) const;
};

/// Whether four values of `rows`, from `column` on, have a length of one in the first, the middle and the last row.
[[nodiscard]] bool has_quaternion_at(const arrays::NdArray& rows, std::size_t column);

/// A name as it is compared: in lower case, in letters and digits alone, and without an ending such as `_joint`.
[[nodiscard]] std::string bare_name(std::string_view name);

/// The `order` of angles with these `names`. Throws Error, beginning with `place`, if a hinge of a leg has none.
[[nodiscard]] std::vector<int> order_by_names(const Model& model, const arrays::Keys& names, const std::string& place);

/// Throws Error for a file with `found` angles in a frame.
[[noreturn]] void refuse_width(const Model& model, const std::string& place, std::ptrdiff_t found,
                               const std::string& advice = "");

// The layouts. They throw Error if a file does not fit `model`.
[[nodiscard]] Trajectory trajectory_in_arrays(arrays::ArrayFile& file, const Model& model);
[[nodiscard]] Trajectory trajectory_in_table(arrays::ArrayFile& file, const Model& model);
/// Of rows like MuJoCo's `qpos`, from column `first` on.
[[nodiscard]] Trajectory trajectory_in_rows(arrays::NdArray& rows, std::size_t first, std::size_t width,
                                            const Model& model);

}  // namespace footplant::robot
