#pragma once

// How far each knee bends for its heel to reach its target. Near straight, a millimetre of reach is degrees of knee.

#include "footplant/core/ik/leg_chain.h"
#include "footplant/core/motion/spread.h"
#include "footplant/core/solve/targets.h"

namespace footplant {

/// The article's soft limit: a `wanted` distance eases into `limit` over `softness`, and never gets there.
[[nodiscard]] double soft_reach(double wanted, double limit, double softness);

/// A limit that leaves a distance alone up to the pose's `own`, and past it eases into most of the `slack`.
[[nodiscard]] double slack_reach(double wanted, double own, double slack);

/// As the article does it, frame by frame: keeps the foot above the floor, then limits the reach softly.
void reach_softly(Targets& targets, const Body& body, const ContactConstraints& constraints,
                  const LegChainOptions& options = {});

/// Smooths the change of each knee over time until it adds no pop, and lets the heel rise or sink the millimetres
/// that this costs, so that the toe stays on its target.
/// With more `stiffness`, less of an acceleration counts as a pop.
void reach_smoothly(Targets& targets, const Body& body, const ContactConstraints& constraints, double stiffness,
                    const Spread& spread);

[[nodiscard]] LegGoal goal_at(const LegPose& pose, const Targets& targets, int leg, int frame);

}  // namespace footplant
