#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "footplant/core/motion/clip.h"
#include "footplant/options.h"

namespace footplant {

/// A change to one joint in one take, in its parent's space. Each vector is empty or has a value for every frame.
/// A shift of exactly zero and a turn of exactly the identity leave that frame's stored values as they are.
struct TrackEdit {
    int joint = no_joint;
    std::vector<Vec3> shift;  ///< new translation = old translation + shift
    std::vector<Quat> turn;   ///< new rotation = turn * old rotation
};

/// An animated custom property to add to a joint, or to replace if it has one of that name.
struct AddedCurve {
    int joint = no_joint;
    std::string name;
    std::vector<float> values;  ///< One for every frame.
};

struct TakeEdits {
    int take = 0;                   ///< Index into Document::takes().
    std::vector<TrackEdit> tracks;  ///< At most one per joint.
    std::vector<AddedCurve> curves;
    std::vector<FrameRange> filled;  ///< The gaps that are to be written as they are read. Others stay gaps.
};

/// All that is to change in a file, with at most one entry per take.
struct Edits {
    std::vector<TakeEdits> takes;
    Spread spread;  ///< For the work of writing them.

    /// The entry of `take`, which is added if there is none.
    [[nodiscard]] TakeEdits& of_take(int take) {
        const auto entry = std::ranges::find(takes, take, &TakeEdits::take);
        return entry != takes.end() ? *entry : takes.emplace_back(TakeEdits{take});
    }
};

/// Adds `edit` to `tracks`, after what they already do to its joint.
void add_edit(std::vector<TrackEdit>& tracks, TrackEdit edit);

/// `clip` as it is meant to be once `tracks` are written. Joints that it has not loaded stay so.
[[nodiscard]] Clip with_edits(Clip clip, const std::vector<TrackEdit>& tracks);
/// `frames` of that.
[[nodiscard]] Clip sampled(const Clip& clip, const std::vector<int>& frames, const std::vector<TrackEdit>& tracks);

}  // namespace footplant
