#pragma once

#include <memory>

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/layout.h"

namespace footplant::arrays {

/// The world positions of the joints, in whatever form an array keeps them. Paths are by the array's own joints.
class Positions {
public:
    virtual ~Positions() = default;

    /// At `frames`, which ascend. Throws Error for a value that is no number.
    [[nodiscard]] virtual std::vector<Path> read(int sample, const std::vector<int>& frames) const = 0;
    /// The joints' world rotations, if the array has them. Otherwise empty.
    [[nodiscard]] virtual std::vector<std::vector<Quat>> rotations(int /*sample*/,
                                                                   const std::vector<int>& /*frames*/) const {
        return {};
    }
    /// Adds `moves`, which start at frame 0. A move of exactly zero leaves the stored values as they are. `edits` are
    /// what makes them, for an array that has rotations too.
    virtual void move(int sample, const std::vector<Path>& moves, const std::vector<TrackEdit>& edits) = 0;
};

/// A few frames from all over a take, enough to tell the lengths of its bones.
[[nodiscard]] std::vector<int> survey_frames(int frames);

}  // namespace footplant::arrays
