#pragma once

#include "footplant/core/motion/math.h"
#include "footplant/io/arrays/array_document.h"

namespace footplant::arrays {

/// How the values of one rotation are stored.
struct RotationForm {
    /// By the number of values. `six_d` is two rows or columns of the matrix (Zhou et al., "On the Continuity of
    /// Rotation Representations in Neural Networks", 2019).
    enum Width : std::size_t { axis_angle = 3, quaternion = 4, six_d = 6, matrix = 9 };

    Width width = axis_angle;
    bool is_w_first = false;      ///< Of a quaternion.
    bool has_columns = false;     ///< The vectors of a matrix or of `six_d` are its columns, and not its rows.
    bool is_interleaved = false;  ///< The values of the two vectors of `six_d` alternate.
};

/// An array seen as a row of rotations for each frame of each sample.
class RotationArray {
public:
    /// Throws Error unless `array` has `rows` rows, each with at least `joints` rotations.
    RotationArray(NdArray& array, RotationForm form, std::size_t rows, int joints);

    [[nodiscard]] const RotationForm& form() const { return form_; }
    /// In a row, with any that are not used.
    [[nodiscard]] std::size_t joints() const { return row_size_ / form_.width; }
    /// Of `joint`, from `row` on.
    [[nodiscard]] Cells cells(std::size_t row, int joint) const {
        return {array_, index_of(row, joint), row_size_, static_cast<int>(form_.width)};
    }
    /// Throws Error if the values are no rotation.
    [[nodiscard]] Quat at(std::size_t row, int joint) const;
    /// Turns a rotation in its parent's space. Of the values that stand for the result, it takes the nearest.
    void turn(std::size_t row, int joint, const Quat& turn);

private:
    [[nodiscard]] std::size_t index_of(std::size_t row, int joint) const;
    /// Where a row or column of a matrix begins, from where its rotation does, and how far apart its values are.
    [[nodiscard]] std::size_t start_of_line(int line) const { return form_.is_interleaved ? line : 3 * line; }
    [[nodiscard]] std::size_t stride_in_line() const { return form_.is_interleaved ? 2 : 1; }
    [[nodiscard]] Mat3 matrix_at(std::size_t index) const;

    NdArray* array_;
    RotationForm form_;
    std::size_t row_size_;
};

/// The columns that Gram-Schmidt makes of two vectors. If they have no plane, the result has zeros.
[[nodiscard]] Mat3 gram_schmidt(const Vec3& first, const Vec3& second);

[[nodiscard]] inline bool is_identity(const Quat& turn) {
    return turn.vec().isZero(0);
}

}  // namespace footplant::arrays
