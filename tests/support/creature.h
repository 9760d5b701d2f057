#pragma once

// A problem for the solver that is built by hand, on a body that is no biped.

#include "footplant/core/solve/problem.h"

namespace footplant::test {

/// Three limbs under a root that drifts. The first has ball joints about a hinge, the second hinges with limits, two of
/// them in one joint, and the third an end that does not hang from it. Each has a site in its middle and two at its
/// end.
class Creature {
public:
    static constexpr int frames = 24;
    static constexpr double drift = 0.06;  ///< Of the root along x, in m/s.

    /// The root has `scale`. The last site of each limb rests throughout, and nothing else is asked.
    explicit Creature(const Vec3& scale = Vec3::Ones());
    Creature(const Creature&) = delete;
    Creature& operator=(const Creature&) = delete;
    Creature(Creature&&) = delete;
    Creature& operator=(Creature&&) = delete;
    ~Creature() = default;

    [[nodiscard]] Problem& problem() { return problem_; }
    /// The path of a site under `parameters`, which are per frame.
    [[nodiscard]] Path path(const Parameters& parameters, int limb, int site) const;
    [[nodiscard]] Parameters no_change() const;

private:
    Clip clip_;
    Problem problem_;
};

}  // namespace footplant::test
