#pragma once

#include "footplant/ik/joint_edits.h"
#include "footplant/pipeline/study.h"

namespace footplant {

/// Solves a stretch, and again with a looser hold wherever that did harm. Gives nothing if there is nothing to gain.
/// What fell short is added to `warnings`, in the take's frames.
[[nodiscard]] std::optional<Correction> correct(const Study& study, const Character& character,
                                                const TakeOptions& options, std::vector<Warning>& warnings);

}  // namespace footplant
