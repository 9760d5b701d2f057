#pragma once

// The rest joints of the SMPL family (Loper et al. 2015), whose first 22 joints are the same in every variant.

#include "footplant/core/motion/signal.h"
#include "footplant/io/arrays/array_file.h"

namespace footplant::arrays {

class SmplBody {
public:
    /// An estimate of the neutral body, whose legs are within 3 cm of the model's. It has no shapes.
    SmplBody();
    /// From the user's own model. Throws Error if `model` is none.
    explicit SmplBody(ArrayFile model, int betas);

    /// The rest pelvis, and then the offset of each joint from its parent.
    [[nodiscard]] Path offsets(const Signal& betas) const;

private:
    Path mean_;
    std::vector<Path> shapes_;  ///< What a unit of each beta adds.
};

}  // namespace footplant::arrays
