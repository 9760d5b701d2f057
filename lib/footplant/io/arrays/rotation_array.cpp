#include "footplant/io/arrays/rotation_array.h"

#include "footplant/io/arrays/array_document.h"

namespace footplant::arrays {
namespace {

std::size_t width_of(RotationForm form) {
    return std::array<std::size_t, 4>{3, 4, 4, 9}.at(static_cast<std::size_t>(form));
}

Vec3 nearest_axis_angle(const Quat& rotation, const Vec3& old) {
    const Eigen::AngleAxisd turn(rotation);
    const double whole_turns = std::round((old.dot(turn.axis()) - turn.angle()) / (2 * pi));
    return (turn.angle() + 2 * pi * whole_turns) * turn.axis();
}

}  // namespace

RotationArray::RotationArray(NpyArray& array, RotationForm form, std::size_t rows, int joints)
    : array_(&array), form_(form), row_size_(array.size() / rows) {
    require_floats(array);
    std::size_t leading = 1;
    for (auto extent = array.shape().begin(); extent != array.shape().end() && leading < rows; ++extent) {
        leading *= *extent;
    }
    if (leading != rows || row_size_ % width_of(form) != 0 || row_size_ < joints * width_of(form)) {
        throw Error(array.name() + ": the shape " + shape_text(array.shape()) + " is not " + std::to_string(joints) +
                    " rotations for each of " + std::to_string(rows) + " frames; save it with its frames first");
    }
}

std::size_t RotationArray::index_of(std::size_t row, int joint) const {
    return row * row_size_ + joint * width_of(form_);
}

Quat RotationArray::at(std::size_t row, int joint) const {
    // What a network gives is near a rotation.
    constexpr double most_error = 0.3;
    const std::size_t index = index_of(row, joint);
    const Vec3 first = vector_at(*array_, index);
    if (form_ == RotationForm::axis_angle) {
        // A root may wind up as the body turns round and round.
        if (joint > 0 && first.norm() > 3 * pi) {
            throw Error(array_->name() + ": joint " + std::to_string(joint) +
                        " turns by over 3 pi; give the angles in radians");
        }
        return Quat(Eigen::AngleAxisd(first.norm(), unit_or(first, Vec3::UnitX())));
    }
    Quat rotation = Quat::Identity();
    double error = 0;
    if (form_ == RotationForm::matrix) {
        Mat3 matrix;
        for (int line = 0; line < 3; ++line) {
            matrix.row(line) = vector_at(*array_, index + 3 * line);
        }
        rotation = Quat(matrix);
        error = (rotation.normalized().toRotationMatrix() - matrix).norm();
    } else {
        const double last = array_->at(index + 3);
        rotation = form_ == RotationForm::wxyz ? Quat(first.x(), first.y(), first.z(), last)
                                               : Quat(last, first.x(), first.y(), first.z());
        error = std::abs(rotation.norm() - 1);
    }
    if (!(error < most_error)) {
        refuse_value(*array_, index);
    }
    return rotation.normalized();
}

void RotationArray::turn(std::size_t row, int joint, const Quat& turn) {
    if (is_identity(turn)) {
        return;
    }
    const std::size_t index = index_of(row, joint);
    const Quat rotation =
        Quat(turn.w() < 0 ? -turn.coeffs() : Eigen::Vector4d(turn.coeffs())).normalized() * at(row, joint);
    if (form_ == RotationForm::axis_angle) {
        set_vector(*array_, index, nearest_axis_angle(rotation, vector_at(*array_, index)));
    } else if (form_ == RotationForm::matrix) {
        const Mat3 matrix = rotation.toRotationMatrix();
        for (int line = 0; line < 3; ++line) {
            set_vector(*array_, index + 3 * line, matrix.row(line));
        }
    } else {
        const bool is_w_first = form_ == RotationForm::wxyz;
        array_->set(index + (is_w_first ? 0 : 3), rotation.w());
        set_vector(*array_, index + (is_w_first ? 1 : 0), rotation.vec());
    }
}

}  // namespace footplant::arrays
