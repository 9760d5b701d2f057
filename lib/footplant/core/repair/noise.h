#pragma once

// Pops and jitter in a series of points or rotations. Both are told from motion by how little a frame has to do with
// its neighbours, and not by speed.

#include <Eigen/Core>

#include "footplant/core/motion/signal.h"

namespace footplant {

/// A point in metres and a zero, or a quaternion whose distances are about metres at the end of a bone.
using Sample = Eigen::Vector4d;
using Series = std::vector<Sample>;

/// Puts each one-frame spike back on the curve through its neighbours. Returns those frames.
std::vector<int> remove_spikes(Series& series);

/// Smooths a series that has new noise in every frame. Returns whether it had.
bool remove_jitter(Series& series, double dt);

}  // namespace footplant
