#pragma once

#include <memory>
#include <vector>

#include "footplant/core/motion/math.h"
#include "footplant/io/gltf/accessor.h"

namespace footplant::gltf {

/// A translation or a scale with a zero at the end, or a quaternion as x, y, z, w.
using Value = Eigen::Vector4d;

/// In seconds, never falling. Samplers often share them.
using KeyTimes = std::shared_ptr<const std::vector<float>>;

enum class Interpolation { linear, step, cubic };
inline constexpr std::array<std::string_view, 3> interpolation_names = {"LINEAR", "STEP", "CUBICSPLINE"};

/// The keys of one property of one node.
struct Sampler {
    KeyTimes times;
    Accessor values;  ///< One for each key; for a cubic sampler three: in-tangent, value and out-tangent.
    Interpolation interpolation = Interpolation::linear;

    [[nodiscard]] Value key(std::size_t index) const;
    /// At a key it is exactly what is stored, so a rotation may not have unit length.
    [[nodiscard]] Value at(double time) const;
    /// Whether it jumps from key to key. A step sampler that holds one value throughout does not.
    [[nodiscard]] bool has_steps() const;
};

}  // namespace footplant::gltf
