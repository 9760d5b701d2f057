#pragma once

#include "footplant/core/solve/band_system.h"
#include "footplant/core/solve/term.h"

namespace footplant {

/// The linear system of one Gauss-Newton step, built from the residuals knot by knot.
class NormalEquations {
public:
    /// No residual reaches over more than `span` knots, but that the last knots may be `tied` to the first.
    NormalEquations(const Knots& knots, int span, bool are_ends_tied)
        : knots_(knots), span_(span), are_ends_tied_(are_ends_tied), by_limb_(knots.problem.body.limbs.size()) {}

    /// Starts a step that moves the knots of `moved` alone. Returns the knots whose residuals it then needs, in order.
    /// While the parameters are at their reference, a robust loss counts as a square: every plant is taken to hold.
    FrameRange reset(FrameRange moved, double damping, bool is_at_reference);

    /// Adds the residuals of the knot that `window` is at.
    void add(const Window& window, const Residuals& residuals);

    /// The step, with a row for each of the knots' `unknowns` and a column for each knot that is moved.
    [[nodiscard]] Parameters solve();

private:
    /// The place of a parameter among the unknowns of the system, less that parameter.
    [[nodiscard]] int origin_of(int knot) const;
    void pin(int knot);
    void add_stencil(const Window& window, const Residuals::Stencil& stencil);
    void add_of_parameters(int knot, const Residuals& residuals, const Residuals::Residual& residual);
    /// Adds those of `by_limb_` as one block, since they share their unknowns.
    void add_of_limb(const Window& window, const Residuals& residuals, int limb);
    void add_rows(const Window& window, const Residuals& residuals, const Residuals::Residual& residual, int columns);

    const Knots& knots_;
    int span_;
    bool are_ends_tied_;
    bool is_at_reference_ = false;
    FrameRange moved_;
    FrameRange covered_;  ///< Those, and the knots that they share a residual with.
    BandSystem system_;

    // Only so that their memory is used again.
    std::vector<std::vector<const Residuals::Residual*>> by_limb_;
    std::vector<BandSystem::Entry> entries_;
    std::vector<int> steps_;   ///< The knots of a block, from the window's, in the order of their unknowns.
    BandSystem::Block block_;  ///< Its rows are zero between two limbs.
};

}  // namespace footplant
