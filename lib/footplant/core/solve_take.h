#pragma once

// What `clean_clip` does for each character, for callers that find one rig for many takes and store the clips
// themselves. The stages are in clean_clip.cpp.

#include "footplant/core/analysis/take.h"

namespace footplant {

struct SolvedTake {
    TakeResult result;  ///< With no `after`.
    std::vector<SegmentAnalysis> segments;
    Flags is_solved;  ///< By segment, whether it is changed.
    bool is_limited = false;
    std::vector<TrackEdit> edits;  ///< None if there is nothing to gain.
};

/// These use the hooks of `options`, and throw Error if its settings do not fit the take.
[[nodiscard]] TakeResult annotate_take(const Take& take, const Options& options);
[[nodiscard]] SolvedTake solve_take(const Take& take, const Options& options);

/// The whole result. `written` is the clip as it is stored with the edits, and is not read if there were none.
[[nodiscard]] TakeResult measure_result(const Take& take, const SolvedTake& solved, const Clip& written);

}  // namespace footplant
