#pragma once

// What the takes of a file tell about each other: which poses join them, and where the floor is.

#include <optional>

#include "footplant/core/rig/body_model.h"

namespace footplant {

/// Something about the first frame of a clip, and the same about its last.
template <typename Value>
struct Ends {
    Value first{};
    Value last{};
};

/// What the rest pose and the other takes say about one take.
struct TakeContext {
    Ends<bool> is_shared;  ///< Another take begins or ends in that pose.
    /// The height of the floor, if they show it, as those of a game do. In video capture it means nothing.
    std::optional<double> floor;
    bool is_in_set = false;  ///< The file has other takes.
    Signal flat_heels;       ///< By leg, how far above its toe the heel is in the rest pose.
    Signal flat_toes;        ///< By leg, how far above the floor its toe is there. Zero if that does not show.
    Signal flat_tips;        ///< By leg, how far above its toe the tip of that is there, or zero if it is higher.
};

/// By leg and frame, the height of the skin over the file's floor, or over zero. With no skin, the sole lies under the
/// joints of the foot as it does at rest.
[[nodiscard]] std::vector<Signal> sole_heights(const Body& body, const TakeContext& context);

/// The frames of a take that `take_contexts` wants to see.
[[nodiscard]] std::vector<int> context_frames(int frames);

/// One for each of `samples`: a clip for each take, with the legs loaded at `context_frames`.
[[nodiscard]] std::vector<TakeContext> take_contexts(const BodyModel& model, const std::vector<Clip>& samples);

}  // namespace footplant
