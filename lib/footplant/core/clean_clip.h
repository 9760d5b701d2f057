#pragma once

// Clips in, clips out. All that this needs is in footplant::core, which touches no file.

#include "footplant/core/motion/clip.h"
#include "footplant/options.h"

namespace footplant {

struct CleanedClip {
    Clip clip;
    Result result;  ///< With a take for each character of the skeleton.
};

/// Finds the legs, the ground and the contacts of `clip`, and measures them. The result has no `after`.
/// Of `options`, those that choose a reader or takes do not apply. A joint with an empty track keeps its rest pose.
/// Throws NothingToClean if there are no legs, and Error if the clip or the settings do not fit the skeleton.
[[nodiscard]] Result annotate_clip(const Skeleton& skeleton, const Clip& clip, const Options& options = {});

/// As `annotate_clip`, and takes the sliding out.
[[nodiscard]] CleanedClip clean_clip(const Skeleton& skeleton, const Clip& clip, const Options& options = {});

}  // namespace footplant
