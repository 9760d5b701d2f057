#pragma once

#include "footplant/lock/targets.h"

namespace footplant {

/// Finds the smoothest, smallest offsets that keep planted toes and heels still, by least squares over the whole clip.
/// `holds` give per leg and edge the share of the sliding to take out.
[[nodiscard]] Targets direct_targets(const Body& body, const Footing& footing, const std::vector<Signal>& holds);

}  // namespace footplant
