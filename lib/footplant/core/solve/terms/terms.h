#pragma once

// The error terms of the direct solver. Each is a file of this folder, which defines `<name>_term`.

#include "footplant/core/solve/term.h"

// A term is registered by its line here.
#define FOOTPLANT_TERMS(TERM) \
    TERM(still)               \
    TERM(drag)                \
    TERM(steady)              \
    TERM(height)              \
    TERM(floor)               \
    TERM(skin)                \
    TERM(sole)                \
    TERM(palm)                \
    TERM(ride)                \
    TERM(small_turns)         \
    TERM(smooth_turns)        \
    TERM(smooth_hinges)       \
    TERM(small_shift)         \
    TERM(smooth_shift)        \
    TERM(frozen)              \
    TERM(cycle)               \
    TERM(target)              \
    TERM(seam)                \
    TERM(jerk)                \
    TERM(pop)                 \
    TERM(joint_speed)         \
    TERM(joint_jerk)          \
    TERM(shake)               \
    TERM(straight)            \
    TERM(joint_range)         \
    TERM(crouch)              \
    TERM(limb_move)           \
    TERM(cycle_move)          \
    TERM(root_move)           \
    TERM(reach)

namespace footplant {

#define FOOTPLANT_DECLARE_TERM(name) extern const Term name##_term;
FOOTPLANT_TERMS(FOOTPLANT_DECLARE_TERM)

[[nodiscard]] inline std::vector<Term> all_terms() {
#define FOOTPLANT_LIST_TERM(name) name##_term,
    return {FOOTPLANT_TERMS(FOOTPLANT_LIST_TERM)};
}

/// Per metre or radian past a limit. The pull of a plant then passes it by about a millimetre.
inline constexpr double limit_weight = 300;
/// In metres. Some limits are met exactly by the first pose, and rounding must not decide whether they then pull.
inline constexpr double limit_rounding = 1e-9;
/// The Huber threshold of the minor terms for a site on the ground. It is a few mm/s, and their pull is then about that
/// of a plant, so that they break no limit either.
inline constexpr double minor_huber = 0.1;
/// Per metre or radian, on what must be equal to within the rounding of a file.
inline constexpr double exact_weight = 1e4;

/// Asks the changes of `parameters` neither to accelerate nor to grow over the next three knots. A pose that is held
/// ends the motion at once, and so may the correction.
inline void add_smoothness(const Window& window, Residuals& residuals, FrameRange parameters, double weight,
                           double time) {
    if (window.problem().frozen[window.frame(0)] != window.problem().frozen[window.frame(1)]) {
        return;
    }
    const double bend = weight / square(window.dt());
    const double slope = weight / time / window.dt();
    residuals.add_stencil(parameters, Vec3(bend, -slope, 0), Vec3(-2 * bend, slope, -slope), Vec3(bend, 0, slope));
}

/// Keeps a derivative of each hinge of a robot within its `top`. `factors` are those of that difference, knot by knot.
inline void add_rate_limit(const Window& window, Residuals& residuals, std::initializer_list<double> factors,
                           double weight, double Dof::*top) {
    if (!window.problem().is_robot()) {
        return;
    }
    const double scale = std::pow(window.dt(), 1.0 - static_cast<double>(factors.size()));
    window.problem().body.each_dof([&](const Dof& hinge) {
        double rate = 0;
        for (int step = 0; const double factor : factors) {
            rate +=
                scale * factor * (hinge.angles[window.placement(step).source] + window.value(step, hinge.parameter));
            ++step;
        }
        if (std::abs(rate) > hinge.*top) {
            residuals.add(weight * (rate - std::copysign(hinge.*top, rate)));
            for (int step = 0; const double factor : factors) {
                residuals.by_parameter(step++, hinge.parameter, weight * scale * factor);
            }
        }
    });
}

}  // namespace footplant
