#pragma once

#include "footplant/core/analysis/segment_analysis.h"
#include "footplant/core/repair/repairs.h"

namespace footplant {

/// One character in one take.
struct Take {
    BodyModel model;
    int index = 0;
    TakeInfo info;
    TakeOptions options;
    TakeContext context;
    std::string place;  ///< What a message about it begins with.
    Clip clip;          ///< With `model.joints_to_load` loaded. Empty if `info` has a problem.
    Clip arms;          ///< With `model.arm_joints` loaded, at `arm_frames`.
    Repairs repairs;    ///< `clip` has its edits, whose joints are those of the whole file.
};

/// The frames at which arms are looked at: enough to tell whether one rests, at a fraction of the cost of all.
[[nodiscard]] std::vector<int> arm_frames(const TakeInfo& info, const TakeOptions& options);

/// With its arms as `arm_frames` show them, whatever limbs are posed. Throws Error if the take has no frame rate, or
/// is given one that cannot be used.
[[nodiscard]] Body body_of(const Take& take);

/// The arms in `frames` of `clip`, which has the joints of `take.clip`, once `edits` are written. They are exact if
/// they may be posed.
[[nodiscard]] std::vector<ArmPath> arms_of(const Take& take, const Clip& clip, FrameRange frames,
                                           const std::vector<TrackEdit>& edits = {});

}  // namespace footplant
