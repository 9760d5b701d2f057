#pragma once

// FBX stores keys, not frames. This finds the frames that a take's keys stand for.

#include "footplant/io/document.h"
#include "footplant/io/fbx/scene.h"

namespace footplant::fbx {

/// Evenly spaced times.
struct Grid {
    Tick origin = 0;
    double period = 1;  ///< In ticks.

    [[nodiscard]] Tick time(std::int64_t step) const;
    [[nodiscard]] double steps_to(Tick tick) const { return static_cast<double>(tick - origin) / period; }
};

struct Take {
    TakeInfo info;
    int stack = 0;  ///< Index into Scene::stacks.
    Grid grid;
    std::int64_t first_step = 0;  ///< Of frame 0 on the grid.
    std::vector<Warning> warnings;

    /// The times of `frames`, or of all if that is empty.
    [[nodiscard]] std::vector<Tick> ticks(const std::vector<int>& frames = {}) const;
};

/// The stacks in which some node has a curve of two or more keys.
[[nodiscard]] std::vector<Take> find_takes(const Scene& scene);

}  // namespace footplant::fbx
