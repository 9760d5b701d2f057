#include "footplant/io/gltf/sampler.h"

#include <algorithm>

namespace footplant::gltf {
namespace {

Value widened(const Element& element) {
    return {element[0], element[1], element[2], element[3]};
}

}  // namespace

Value Sampler::key(std::size_t index) const {
    return widened(values[interpolation == Interpolation::cubic ? 3 * index + 1 : index]);
}

Value Sampler::at(double time) const {
    // Samplers round their times separately, and a step must not come a frame late for that.
    constexpr double rounding = 1e-5;
    const std::vector<float>& keys = *times;
    const double sought = interpolation == Interpolation::step ? time + rounding : time;
    const std::size_t after = std::upper_bound(keys.begin(), keys.end(), sought) - keys.begin();
    if (after == 0) {
        return key(0);
    }
    const std::size_t before = after - 1;
    if (after == keys.size() || interpolation == Interpolation::step || time == keys[before]) {
        return key(before);
    }
    const double span = static_cast<double>(keys[after]) - keys[before];
    const double share = (time - keys[before]) / span;
    if (interpolation == Interpolation::cubic) {
        const double rest = 1 - share;
        const double ease = square(share) * (3 - 2 * share);
        const Value tangents = rest * widened(values[3 * before + 2]) - share * widened(values[3 * after]);
        return (1 - ease) * key(before) + ease * key(after) + span * share * rest * tangents;
    }
    if (values.width() == 4) {
        return Quat(key(before)).normalized().slerp(share, Quat(key(after)).normalized()).coeffs();
    }
    return key(before) + share * (key(after) - key(before));
}

bool Sampler::has_steps() const {
    // Blender writes a still channel as a step between two values that may differ in their last bits.
    constexpr double noise = 1e-6;
    for (std::size_t index = 1; interpolation == Interpolation::step && index < times->size(); ++index) {
        if ((key(index) - key(0)).norm() > noise * std::max(1.0, key(0).norm())) {
            return true;
        }
    }
    return false;
}

}  // namespace footplant::gltf
