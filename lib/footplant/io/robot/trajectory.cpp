#include "footplant/io/robot/trajectory.h"

#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

std::size_t index_of(const Series& series, int frame, int value) {
    return frame * (series.array->size() / series.array->shape().front()) + series.columns[value];
}

Quat stored_quaternion(const Series& series, RotationKind kind, int frame) {
    const int x = kind == RotationKind::wxyz ? 1 : 0;
    return {series.at(frame, (x + 3) % 4), series.at(frame, x), series.at(frame, x + 1), series.at(frame, x + 2)};
}

}  // namespace

double Series::at(int frame, int value) const {
    return unit * arrays::number_at(*array, index_of(*this, frame, value));
}

void Series::set(int frame, int value, double number) const {
    array->set(index_of(*this, frame, value), number / unit);
}

void Series::add(int frame, const Vec3& change) const {
    constexpr double rounding = 1e-9;
    for (int axis = 0; axis < std::min(count(columns), 3); ++axis) {
        if (std::abs(change[axis]) > rounding) {
            set(frame, axis, at(frame, axis) + change[axis]);
        }
    }
}

Series series_in(arrays::NdArray* array, std::size_t first, std::size_t size) {
    return {array,
            tabulate<std::size_t>(array != nullptr ? static_cast<int>(size) : 0, [&](int i) { return first + i; })};
}

Quat rotation_at(const Series& series, RotationKind kind, int frame) {
    if (kind == RotationKind::euler) {
        return from_euler(series.vector(frame), EulerOrder::xyz);
    }
    if (kind == RotationKind::axis_angle) {
        const Vec3 vector = series.vector(frame);
        return Quat(Eigen::AngleAxisd(vector.norm(), unit_or(vector, Vec3::UnitX())));
    }
    const Quat stored = stored_quaternion(series, kind, frame);
    return stored.norm() > 1e-9 ? stored.normalized() : Quat::Identity();
}

void turn_rotation(const Series& series, RotationKind kind, int frame, const Quat& turn) {
    constexpr double rounding = 1e-9;
    if (turn.vec().norm() < rounding) {
        return;
    }
    if (series.columns.size() == 3) {
        const Quat rotation = turn * rotation_at(series, kind, frame);
        const Eigen::AngleAxisd about(rotation);
        const Vec3 old = series.vector(frame);
        series.add(frame, (kind == RotationKind::euler ? nearest_euler(rotation, EulerOrder::xyz, old)
                                                       : Vec3(about.angle() * about.axis())) -
                              old);
        return;
    }
    const Eigen::Vector4d xyzw = (turn.w() < 0 ? -1 : 1) * (turn * stored_quaternion(series, kind, frame)).coeffs();
    for (int i = 0; i < 4; ++i) {
        series.set(frame, kind == RotationKind::wxyz ? (i + 1) % 4 : i, xyzw[i]);
    }
}

double Trajectory::value(const Model& model, int coordinate, int frame) const {
    return order[coordinate] < 0 ? model.coordinates[coordinate].reference : angles.at(frame, order[coordinate]);
}

std::vector<Track> Trajectory::tracks(const Model& model, const std::vector<int>& joints,
                                      const std::vector<int>& at) const {
    std::vector<Track> all(model.skeleton.joints.size());
    std::ranges::for_each(joints, [&](int joint) { all[joint] = Track::constant(model.skeleton[joint].rest); });
    if (all.front().is_loaded()) {
        all.front().translation.values = tabulate<Vec3>(count(at), [&](int i) { return position.vector(at[i]); });
        all.front().rotation.values =
            tabulate<Quat>(count(at), [&](int i) { return rotation_at(rotation, rotation_kind, at[i]); });
    }
    for (int index = 0; index < count(model.coordinates); ++index) {
        const Coordinate& coordinate = model.coordinates[index];
        const auto local = [&](int i) { return model.local(coordinate, value(model, index, at[i])); };
        if (Track& track = all[coordinate.joint]; track.is_loaded() && coordinate.slides) {
            track.translation.values = tabulate<Vec3>(count(at), [&](int i) { return local(i).translation; });
        } else if (track.is_loaded()) {
            track.rotation.values = tabulate<Quat>(count(at), [&](int i) { return local(i).rotation; });
        }
    }
    return all;
}

std::vector<WorldTransform> Trajectory::pose(const Model& model, int frame) const {
    std::vector<WorldTransform> all = {root(frame)};
    all.reserve(model.skeleton.joints.size());
    for (int joint = 1, index = 0; joint < model.skeleton.size(); ++joint) {
        const Joint& own = model.skeleton[joint];
        all.push_back(all[own.parent].child(
            own.is_end_site ? own.rest : model.local(model.coordinates[index], value(model, index, frame))));
        index += own.is_end_site ? 0 : 1;
    }
    return all;
}

bool has_quaternion_at(const arrays::NdArray& rows, std::size_t column) {
    const arrays::Shape& shape = rows.shape();
    return std::ranges::all_of(std::array{std::size_t{0}, shape[0] / 2, shape[0] - 1}, [&](std::size_t row) {
        const std::size_t at = row * shape[1] + column;
        return std::abs(Eigen::Vector4d(rows.at(at), rows.at(at + 1), rows.at(at + 2), rows.at(at + 3)).norm() - 1) <
               1e-3;
    });
}

std::string bare_name(std::string_view name) {
    std::string bare = in_lower_case(std::string(name));
    std::erase_if(bare, [](unsigned char letter) {
        return letter < 0x80 && !is_digit(static_cast<char>(letter)) && (letter < 'a' || letter > 'z');
    });
    for (const std::string_view ending : {"dof", "angle", "joint"}) {
        bare.resize(bare.size() - (bare.size() > ending.size() && bare.ends_with(ending) ? ending.size() : 0));
    }
    return bare;
}

std::vector<int> order_by_names(const Model& model, const arrays::Keys& names, const std::string& place) {
    const auto bare = tabulate<std::string>(count(names), [&](int i) { return bare_name(names[i]); });
    std::vector<int> order;
    for (const Coordinate& coordinate : model.coordinates) {
        const std::string& name = model.name_of(coordinate);
        const bool is_exact = std::ranges::count(names, name) > 0;
        const arrays::Keys& among = is_exact ? names : bare;
        const std::string wanted = is_exact ? name : bare_name(name);
        const auto matches = name.empty() ? 0 : std::ranges::count(among, wanted);
        if (matches > 1 || (matches == 0 && coordinate.is_of_leg)) {
            throw Error(place + ": it names joint " + excerpt(name) + " of " + model.file_name() +
                        (matches > 1 ? " twice; remove one"
                                     : " nowhere; give --robot the model that it was made for, or rename the joint"));
        }
        order.push_back(matches == 0 ? -1 : static_cast<int>(std::ranges::find(among, wanted) - among.begin()));
    }
    return order;
}

void refuse_width(const Model& model, const std::string& place, std::ptrdiff_t found, const std::string& advice) {
    throw Error(place + ": it has " + std::to_string(std::max<std::ptrdiff_t>(found, 0)) + " angles in a frame, but " +
                model.file_name() + " has " + std::to_string(model.coordinates.size()) +
                " joints; give --robot the model that it was made for" + advice);
}

Trajectory trajectory_in_rows(arrays::NdArray& rows, std::size_t first, std::size_t width, const Model& model) {
    const std::size_t angles = model.coordinates.size();
    if (width != root_values + angles && width != root_values * (1 + model.free_objects) + angles) {
        refuse_width(
            model, rows.name(), static_cast<std::ptrdiff_t>(width - root_values),
            ". A row is the root's position, its quaternion and the angles; other columns need a CSV's header");
    }
    return {.layout = "qpos",
            .frames = static_cast<int>(rows.shape().front()),
            .position = series_in(&rows, first, 3),
            .rotation = series_in(&rows, first + 3, 4),
            .has_usual_order = false,
            .angles = series_in(&rows, first + root_values, angles)};
}

}  // namespace footplant::robot
