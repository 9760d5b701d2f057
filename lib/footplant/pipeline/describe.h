#pragma once

// From what the stages found to what the report says.

#include "footplant/pipeline/study.h"

namespace footplant {

/// The feet of a character, with their joints and no contacts.
[[nodiscard]] std::vector<FootResult> describe_feet(const Figure& figure);

/// Adds the kind of motion, the ground and the floor of each study to `take`, and a warning for what deserves a look.
void describe_motion(TakeResult& take, const Figure& figure, const std::vector<Study>& studies,
                     const TakeOptions& options);

/// Adds the contacts, the steps and the toe speeds of a study. `body` is its frames as they will be written, and
/// `over_ground` the same over still ground.
void describe_contacts(TakeResult& take, const Figure& figure, const Study& study, const Body& body,
                       const Body& over_ground);

/// Adds a warning if `after` has more slide or pop than `before`. The article's solvers have no guard against that.
void warn_if_worse(TakeResult& take);

}  // namespace footplant
