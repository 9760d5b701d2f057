#pragma once

#include "footplant/core/rig/limb_pairs.h"

namespace footplant::rig {

/// A pair shorter than this share of another is no match for it: not its arms, nor more legs.
inline constexpr double shortest_fellow = 0.35;
/// Pairs nearer than this share of a limb start from the same part of the trunk.
inline constexpr double shortest_trunk = 0.3;

[[nodiscard]] bool is_named(const Survey& survey, const LimbPair& pair, Word word);

[[nodiscard]] double trunk_length(const Survey& survey, const LimbPair& first, const LimbPair& second);

[[nodiscard]] double hip_span(const Survey& survey, const LimbPair& pair);

[[nodiscard]] double distance_from(const Survey& survey, int joint, const LimbPair& pair);

/// Whether it ends in three or more chains that are too long for toes.
[[nodiscard]] bool has_fingers(const Survey& survey, const LimbPair& pair);

/// How many chains of like length run alongside the pair from its anchor, as the fingers of a hand do.
[[nodiscard]] int chains_alongside(const Survey& survey, const LimbPair& pair);

/// Whether a spine leads from the pair up to another one. Skeletons are rooted at the hips.
[[nodiscard]] bool carries_limbs(const Survey& survey, const LimbPair& pair, const std::vector<LimbPair>& pairs);

}  // namespace footplant::rig
