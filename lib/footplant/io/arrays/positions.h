#pragma once

#include <memory>

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/layout.h"

namespace footplant::arrays {

/// How the pose of a sample changes. Joints are counted as the array has them, and frames from 0.
struct PoseChange {
    int root = 0;
    std::vector<Path> moves;  ///< By joint, in the world. A move of exactly zero leaves the stored values as they are.
    std::vector<TrackEdit> edits;                ///< What makes those moves.
    std::vector<std::vector<Quat>> world_turns;  ///< By joint. Only for an array that has rotations.
};

/// The world positions of the joints, in whatever form an array keeps them. Paths are by the array's own joints.
class Positions {
public:
    virtual ~Positions() = default;

    /// At `frames`, which ascend. Throws Error for a value that is no number.
    [[nodiscard]] virtual std::vector<Path> read(int sample, const std::vector<int>& frames) const = 0;
    [[nodiscard]] virtual bool has_rotations() const { return false; }
    /// The joints' world rotations, if it has them.
    [[nodiscard]] virtual std::vector<std::vector<Quat>> rotations(int /*sample*/,
                                                                   const std::vector<int>& /*frames*/) const {
        return {};
    }
    /// Throws Error if a value in `frames` cannot be used.
    virtual void check(int sample, const std::vector<int>& frames) const { std::ignore = read(sample, frames); }
    virtual void move(int sample, const PoseChange& change) = 0;
};

}  // namespace footplant::arrays
