#pragma once

// Which axis of an array is which.

#include <string>
#include <vector>

#include "footplant/io/arrays/nd_array.h"

namespace footplant::arrays {

/// An axis that the array lacks has an extent of one.
struct ArrayAxis {
    std::size_t extent = 1;
    std::size_t stride = 0;  ///< In values, counted as NdArray::at counts them.
};

struct Layout {
    std::string letters;  ///< N, T, J and C, in the order of the axes that are longer than one.
    ArrayAxis samples;
    ArrayAxis frames;
    ArrayAxis joints;
    ArrayAxis values;  ///< The coordinates of a joint, or the features of a frame.

    [[nodiscard]] std::size_t index(int sample, int frame, int joint = 0) const {
        return sample * samples.stride + frame * frames.stride + joint * joints.stride;
    }
};

/// The ways in which `array` has `width` values for each frame, or for each joint of a frame if `has_joints`. The usual
/// ones come first. If `letters` are given, there is at most that one. Throws Error if they do not fit the shape.
[[nodiscard]] std::vector<Layout> layouts_of(const NdArray& array, std::size_t width, bool has_joints,
                                             const std::string& letters);

/// The only one of `layouts`. Throws Error if there are more, or if it makes a batch of what looks like time.
[[nodiscard]] Layout only_layout(const NdArray& array, const std::vector<Layout>& layouts, bool is_given);

}  // namespace footplant::arrays
