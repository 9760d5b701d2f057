#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {
namespace {

Vec3 nearest_axis_angle(const Quat& rotation, const Vec3& old) {
    const Eigen::AngleAxisd turn(rotation);
    const double whole_turns = std::round((old.dot(turn.axis()) - turn.angle()) / (2 * pi));
    return (turn.angle() + 2 * pi * whole_turns) * turn.axis();
}

}  // namespace

Mat3 gram_schmidt(const Vec3& first, const Vec3& second) {
    const Vec3 along = unit_or(first, Vec3::Zero());
    const Vec3 normal = unit_or(along.cross(second), Vec3::Zero());
    return (Mat3() << along, normal.cross(along), normal).finished();
}

RotationArray::RotationArray(NdArray& array, RotationForm form, std::size_t rows, int joints)
    : array_(&array), form_(form), row_size_(array.size() / rows) {
    require_floats(array);
    std::size_t leading = 1;
    for (auto extent = array.shape().begin(); extent != array.shape().end() && leading < rows; ++extent) {
        leading *= *extent;
    }
    if (leading != rows || row_size_ % form.width != 0 || row_size_ < joints * form.width) {
        throw Error(array.name() + ": the shape " + shape_text(array.shape()) + " is not " + std::to_string(joints) +
                    " rotations for each of " + std::to_string(rows) + " frames; save it with its frames first");
    }
}

std::size_t RotationArray::index_of(std::size_t row, int joint) const {
    return row * row_size_ + joint * form_.width;
}

Mat3 RotationArray::matrix_at(std::size_t index) const {
    const auto line = [&](int number) { return vector_at(*array_, index + start_of_line(number), stride_in_line()); };
    Mat3 columns;
    if (form_.width == RotationForm::matrix) {
        for (int number = 0; number < 3; ++number) {
            columns.col(number) = line(number);
        }
    } else {
        columns = gram_schmidt(line(0), line(1));
    }
    return form_.has_columns ? columns : Mat3(columns.transpose());
}

Quat RotationArray::at(std::size_t row, int joint) const {
    // What a network gives is near a rotation.
    constexpr double most_error = 0.3;
    const std::size_t index = index_of(row, joint);
    const Vec3 first = vector_at(*array_, index);
    if (form_.width == RotationForm::axis_angle) {
        // A root may wind up as the body turns round and round.
        if (joint > 0 && first.norm() > 3 * pi) {
            throw Error(array_->name() + ": joint " + std::to_string(joint) +
                        " turns by over 3 pi; give the angles in radians");
        }
        return Quat(Eigen::AngleAxisd(first.norm(), unit_or(first, Vec3::UnitX())));
    }
    Quat rotation = Quat::Identity();
    double error = 0;
    if (form_.width == RotationForm::quaternion) {
        const Vec3 rest = vector_at(*array_, index + 1);
        rotation = form_.is_w_first ? Quat(first.x(), rest.x(), rest.y(), rest.z())
                                    : Quat(rest.z(), first.x(), first.y(), first.z());
        error = std::abs(rotation.norm() - 1);
    } else {
        const Mat3 matrix = matrix_at(index);
        rotation = Quat(matrix);
        error = (rotation.normalized().toRotationMatrix() - matrix).norm();
    }
    if (!(error < most_error)) {
        throw Error(array_->name() + ": the " + std::to_string(form_.width) + " values from " +
                    place_text(*array_, index) +
                    " are no rotation; mend them, or cut the frames that have such values");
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
    if (form_.width == RotationForm::axis_angle) {
        set_vector(*array_, index, nearest_axis_angle(rotation, vector_at(*array_, index)));
    } else if (form_.width == RotationForm::quaternion) {
        array_->set(index + (form_.is_w_first ? 0 : 3), rotation.w());
        set_vector(*array_, index + (form_.is_w_first ? 1 : 0), rotation.vec());
    } else {
        const Mat3 matrix = rotation.toRotationMatrix();
        const Mat3 columns = form_.has_columns ? matrix : Mat3(matrix.transpose());
        for (int line = 0; line < static_cast<int>(form_.width / 3); ++line) {
            set_vector(*array_, index + start_of_line(line), columns.col(line), stride_in_line());
        }
    }
}

}  // namespace footplant::arrays
