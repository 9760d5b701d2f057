#pragma once

#include <vector>

#include "footplant/core/motion/skeleton.h"

namespace footplant {

/// A value for each frame, or a single one that holds for all.
template <typename Value>
struct Channel {
    std::vector<Value> values;

    [[nodiscard]] bool is_constant() const { return values.size() == 1; }
    [[nodiscard]] const Value& operator[](int frame) const { return values[is_constant() ? 0 : frame]; }
};

/// One joint's local transform over time.
struct Track {
    Channel<Vec3> translation;
    Channel<Quat> rotation;
    Channel<Vec3> scale;

    [[nodiscard]] static Track constant(const Transform& pose) {
        return {{{pose.translation}}, {{pose.rotation}}, {{pose.scale}}};
    }
    [[nodiscard]] bool is_loaded() const { return !rotation.values.empty(); }
    [[nodiscard]] Transform operator[](int frame) const { return {translation[frame], rotation[frame], scale[frame]}; }
};

/// One take, in the file's own units and axes. Every value is finite.
struct Clip {
    std::vector<double> times;  ///< Of each frame, evenly spaced, in seconds on the file's own time line.
    std::vector<Track> tracks;  ///< By joint. Only those that were asked for, and their ancestors, are loaded.

    [[nodiscard]] int frames() const { return static_cast<int>(times.size()); }
};

/// Under this many frames a second, a rate that the user did not give is a placeholder.
inline constexpr double lowest_believed_fps = 5;

[[nodiscard]] constexpr bool is_usable_rate(double fps) {
    // Outside these a clip shows no footfall, or is no animation.
    constexpr double lowest_fps = 0.5;
    constexpr double highest_fps = 5000;
    return fps >= lowest_fps && fps <= highest_fps;
}

/// One frame, in the rest pose.
[[nodiscard]] Clip rest_clip(const Skeleton& skeleton);

/// `frames` of `clip`.
[[nodiscard]] Clip sampled(const Clip& clip, const std::vector<int>& frames);

/// `clip` with the rest value in every empty channel. Throws Error if it does not fit `skeleton`.
[[nodiscard]] Clip completed(const Skeleton& skeleton, Clip clip);

}  // namespace footplant
