#pragma once

// The least-squares problem at the heart of the direct solver. Its unknowns are the offsets of the pelvis and of each
// toe at evenly spaced knots. A weight multiplies an error before it is squared.

#include <vector>

#include "footplant/core/motion/signal.h"

namespace footplant {

struct PelvisKnot {
    double path_weight = 1;        ///< On its horizontal offset.
    Vec3 velocity = Vec3::Zero();  ///< That its offset should have, up to the next knot.
    bool held = false;
    bool is_frozen = false;  ///< No offset may change up to the next knot.
};

struct LegKnot {
    Vec3 span = Vec3::Zero();      ///< From hip to heel while both offsets are zero.
    double length = 0;             ///< From hip to heel in the input.
    double slack = 0;              ///< How much longer that is when the leg is straight.
    double lowest = 0;             ///< The least vertical offset that keeps the foot out of the floor.
    Weighted height;               ///< The vertical offset that it should have.
    Vec3 velocity = Vec3::Zero();  ///< That its horizontal offset should have, up to the next knot.
    double velocity_weight = 0;    ///< The weight on that.
    bool held = false;
};

struct CoupledProblem {
    double dt = 0;  ///< Between knots.
    bool keeps_path = false;
    double knee_weight = 0;  ///< On the change of a leg's length, where that is 2 cm short of straight.
    std::vector<PelvisKnot> pelvis;
    std::vector<std::vector<LegKnot>> legs;
    double toe_stiffness = 1;  ///< Multiplies the weight on the horizontal acceleration of the toes.
};

/// The offsets at each knot: the pelvis's, then each toe's. By Gauss-Newton, since a leg's length is not linear.
[[nodiscard]] std::vector<Path> solve_coupled(const CoupledProblem& problem);

}  // namespace footplant
