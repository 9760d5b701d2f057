#pragma once

// Finds the layout and the skeleton of an array of joint positions, and reads and moves its joints.

#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/positions.h"

namespace footplant::arrays {

struct Reading {
    Layout layout;
    JointOrder order;
};

/// Nothing if no layout gives a body. A bad value spoils every frame of a wrong layout, so it is an error only if the
/// array can be read in no other way.
[[nodiscard]] std::optional<Reading> read_as_joints(ArrayFile& file, NdArray& array, const ArrayOptions& options);

[[nodiscard]] std::unique_ptr<Positions> open_joints(NdArray& array, const Layout& layout, const JointOrder& order);

/// Without the frames at its end that are all zero or all NaN, which pad a batch. Zero if there is nothing else.
[[nodiscard]] int unpadded_length(const NdArray& array, const Layout& layout, int sample, int frames);

}  // namespace footplant::arrays
