#pragma once

#include "footplant/core/rig/rig.h"
#include "footplant/core/rig/survey.h"

namespace footplant::rig {

[[nodiscard]] std::vector<TwistBone> find_twist_bones(const Survey& survey, const Leg& leg, int pelvis);

}  // namespace footplant::rig
