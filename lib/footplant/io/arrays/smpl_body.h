#pragma once

// The rest joints of the SMPL family (Loper et al. 2015), whose first 22 joints are the same in every variant.

#include "footplant/core/motion/signal.h"
#include "footplant/io/arrays/array_file.h"
#include "footplant/io/document.h"

namespace footplant::arrays {

/// From the positions of the 22 joints: the pelvis, and then the offset of each joint from its parent.
[[nodiscard]] Path offsets_of(Path joints);

class SmplBody {
public:
    /// The neutral body of `type`, as near as is known without its model. It has no shapes.
    explicit SmplBody(SmplType type);
    /// From the user's own model. Throws Error if `model` is none.
    SmplBody(ArrayFile model, int betas);

    /// The rest pelvis, and then the offset of each joint from its parent.
    [[nodiscard]] Path offsets(const Signal& betas) const;

private:
    Path mean_;
    std::vector<Path> shapes_;  ///< What a unit of each beta adds.
};

}  // namespace footplant::arrays
