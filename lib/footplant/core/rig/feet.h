#pragma once

#include <vector>

#include "footplant/core/rig/limbs.h"
#include "footplant/core/rig/rig.h"

namespace footplant::rig {

/// A point near the ball of a foot that has no toe joint.
struct StandIn {
    Vec3 offset = Vec3::Zero();  ///< In the ankle's frame.
    bool from_end = false;       ///< The skeleton's own end of the foot gave it.
};

/// `leg` is one of `legs`, which are all those of its character.
[[nodiscard]] StandIn find_stand_in(const Survey& survey, const Limb& leg, const std::vector<Limb>& legs, Axis up);

/// The end of a foot that has no toe joint, in the ankle's frame, if the skeleton shows one that is not its `stand_in`.
[[nodiscard]] std::optional<Vec3> find_foot_end(const Survey& survey, const Limb& leg, const StandIn& stand_in);

/// The end of the toe in the toe's frame, if the skeleton shows it.
[[nodiscard]] std::optional<Vec3> find_toe_tip(const Survey& survey, const Limb& leg);

/// Fills Leg::markers for every leg of `characters`.
void find_markers(const Survey& survey, const std::vector<Clip>& samples, std::vector<Character>& characters);

}  // namespace footplant::rig
