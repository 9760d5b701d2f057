// The skin of the shins and feet, which is what a player sees on the floor.
#pragma once

#include "footplant/core/rig/find_rig.h"
#include "footplant/core/rig/survey.h"

namespace footplant::rig {

/// Fills Leg::skin for every leg of `rig`, and says so among its reasons.
void find_soles(const Survey& survey, const SkinReader& read_skin, Rig& rig);

}  // namespace footplant::rig
