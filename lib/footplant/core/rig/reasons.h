#pragma once

// The sentences of Rig::reasons.

#include <string>
#include <vector>

#include "footplant/core/rig/rig.h"
#include "footplant/core/rig/up_axis.h"

namespace footplant::rig {

/// "a", "a and b" or "a, b and c".
[[nodiscard]] std::string listed(const std::vector<std::string>& items);

[[nodiscard]] std::string explain_up(const UpEvidence& evidence);

/// Adds what is special about a leg: joints within it, a detached foot, no toe, markers.
void explain_leg(const Survey& survey, const Leg& leg, bool stand_in_from_end, std::vector<std::string>& reasons);

/// Adds the choice of pelvis, root, arms, spine and scale.
void explain_body(const Survey& survey, const Character& character, const RigOptions& options,
                  std::vector<std::string>& reasons);

}  // namespace footplant::rig
