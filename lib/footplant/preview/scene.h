#pragma once

// A take as its page shows it: Y up, in the metres of the measures, with planted toes at height zero, and over a
// ground that stands still. A body that runs in place is carried along, and the page's camera with it.

#include <optional>
#include <span>

#include "footplant/io/document.h"
#include "footplant/options.h"
#include "footplant/preview/stick_figure.h"

namespace footplant::preview {

/// A take before cleaning, or after.
struct Version {
    std::vector<Path> marks;
    std::vector<Signal> knees;  ///< The bend of each, in radians.
    Path pelvis;                ///< In the file's own world.
};

struct Scene {
    double dt = 0;
    double size = 1;  ///< Of the legs, against those of the reference body.
    StickFigure figure;
    Version before;
    std::optional<Version> after;         ///< Only if the take was changed.
    std::vector<GroundTransform> ground;  ///< At each frame, from the file's own world. Empty if its ground is still.
};

/// One for each of `characters`, the characters of one take.
[[nodiscard]] std::vector<Scene> scenes_of(const Document& original, const Document* cleaned, Axis up,
                                           std::span<const TakeResult> characters);

}  // namespace footplant::preview
