#pragma once

#include <vector>

#include "footplant/core/rig/sides.h"
#include "footplant/options.h"

namespace footplant::rig {

/// The legs that the user named, by character and in the order given. Names that several characters share give each
/// of them that leg. Throws Error if a name fits no joint, or the joints make no leg.
[[nodiscard]] std::vector<NamedLegs> resolve_given_legs(const Survey& survey, const std::vector<LegOverride>& given);

/// Gives each arm that the user named to the character from whose pelvis it hangs. Throws Error likewise.
void add_given_arms(const Survey& survey, const std::vector<LegOverride>& given, std::vector<Character>& characters);

[[nodiscard]] std::vector<int> resolve_given_spine(const Survey& survey, const std::vector<std::string>& given,
                                                   const Character& character);

/// The first two of `legs` as a pair, or the only one twice.
[[nodiscard]] LimbPair as_pair(const Survey& survey, const std::vector<Limb>& legs);

}  // namespace footplant::rig
