#pragma once

#include "footplant/core/motion/math.h"
#include "footplant/io/arrays/npy_array.h"

namespace footplant::arrays {

enum class RotationForm { axis_angle, wxyz, xyzw, matrix };

/// An array seen as a row of rotations for each frame of each sample.
class RotationArray {
public:
    /// Throws Error unless `array` has `rows` rows, each with at least `joints` rotations.
    RotationArray(NpyArray& array, RotationForm form, std::size_t rows, int joints);

    /// Throws Error if the values are no rotation.
    [[nodiscard]] Quat at(std::size_t row, int joint) const;
    /// Turns a rotation in its parent's space. Of the values that stand for the result, it takes the nearest.
    void turn(std::size_t row, int joint, const Quat& turn);

private:
    [[nodiscard]] std::size_t index_of(std::size_t row, int joint) const;

    NpyArray* array_;
    RotationForm form_;
    std::size_t row_size_;
};

[[nodiscard]] inline bool is_identity(const Quat& turn) {
    return turn.vec().isZero(0);
}

}  // namespace footplant::arrays
