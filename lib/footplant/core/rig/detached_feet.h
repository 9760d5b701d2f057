#pragma once

#include "footplant/core/rig/survey.h"

namespace footplant::rig {

/// Finds the feet that hang from the root as IK targets, the way Blender's IK rigs export them, and hangs each from
/// the shin that reaches for it. The rest of the search then sees ordinary legs.
void adopt_detached_feet(Survey& survey);

}  // namespace footplant::rig
