#pragma once

// Finds the layout and the skeleton of an array of joint positions, and reads and moves its joints.

#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/positions.h"

namespace footplant::arrays {

struct JointLayout {
    Layout layout;
    JointOrder order;
};

/// Nothing if no layout gives a body. A bad value spoils every frame of a wrong layout, so it is an error only if the
/// array can be read in no other way.
[[nodiscard]] std::optional<JointLayout> read_as_joints(ArrayFile& file, NdArray& array, const ArrayOptions& options);

/// With the rotations and the root's path that Kimodo keeps beside them. It adds the gaps to the takes of `contents`,
/// with their joints counted as the array has them.
[[nodiscard]] std::unique_ptr<Positions> open_joints(Contents& contents, NdArray& array, const Layout& layout,
                                                     const JointOrder& order);

/// Without the frames at its end that are all zero or all NaN, which pad a batch. Zero if there is nothing else.
[[nodiscard]] int unpadded_length(const NdArray& array, const Layout& layout, int sample, int frames);

}  // namespace footplant::arrays
