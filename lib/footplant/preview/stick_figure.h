#pragma once

#include <vector>

#include "footplant/core/rig/body_model.h"

namespace footplant::preview {

/// A point of a stick figure.
struct Mark {
    int joint = no_joint;
    int from = -1;               ///< The earlier mark that a bone joins it to. Only the first has none.
    int leg = -1;                ///< The leg that this bone is part of, if any.
    Vec3 offset = Vec3::Zero();  ///< In the joint's frame.
};

struct FootMarks {
    int heel = 0;
    int toe = 0;
};

struct SupportMarks {
    int point = 0;
    std::array<int, 3> limb{};  ///< Of the two bones whose bend goes with it. The seat has those of the first leg.
};

struct StickFigure {
    std::vector<Mark> marks;
    std::vector<FootMarks> feet;         ///< For each leg.
    std::vector<SupportMarks> supports;  ///< By part.
};

/// The trunk, head, limbs and tail of a character, without fingers, face, helpers and props. `sample` holds a few
/// frames of every joint.
[[nodiscard]] StickFigure stick_figure(const BodyModel& model, const Clip& sample);

}  // namespace footplant::preview
