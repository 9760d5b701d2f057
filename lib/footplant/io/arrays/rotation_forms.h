#pragma once

// No array says in which form its rotations are. The shape gives the number of values, and the body their order: most
// joints turn little, and a knee bends one way.

#include <optional>

#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {

/// Whether w comes first in the quaternions of the first `joints` of each of `rows`. Nothing if that cannot be told.
[[nodiscard]] std::optional<bool> is_w_first(const NdArray& array, std::size_t rows, int joints);

/// The form of SMPL's rotations from joint `first` on, in `rows` rows. Throws Error if it cannot be told.
[[nodiscard]] RotationForm form_of_smpl_body(NdArray& array, std::size_t rows, int first);

/// The form of the root's rotations alone, which only those of the `body` can tell the order of.
[[nodiscard]] RotationForm form_of_smpl_root(const NdArray& array, std::size_t rows, const RotationForm& body);

}  // namespace footplant::arrays
