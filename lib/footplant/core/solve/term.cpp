#include "footplant/core/solve/term.h"

namespace footplant {

Residuals& Residuals::by_shift(int step, const Mat3& factor) {
    for (int axis = window_.knots().unknowns.start; axis < root_parameters; ++axis) {
        by_parameter(step, axis, factor * window_.placement(step).place.turned(Vec3::Unit(axis)));
    }
    return *this;
}

Residuals& Residuals::by_reach(int step, int limb, int site, const Mat3& factor) {
    const LimbPose& pose = window_.pose(step, limb);
    for (int i = 0; i < pose.sites[site].turns; ++i) {
        const Turn& turn = pose.turns[i];
        by_parameter(step, turn.parameter, factor * (turn.spin * (pose.sites[site].position - turn.pivot)));
    }
    return *this;
}

}  // namespace footplant
