#include "footplant/core/solve/gauss_newton.h"

#include "footplant/core/solve/normal_equations.h"

namespace footplant {
namespace {

/// Each step is taken only where the last one had not converged, and this many seconds around.
constexpr double step_margin = 0.3;
/// In metres or radians. The kinematics are far from linear beyond this.
constexpr double longest_step = 0.3;
/// Limits that come and go can send the steps round in a circle. So each step is damped this many times as much as the
/// last, from `first_damping` per metre or radian, until none is left.
constexpr double damping_growth = 1.25;
constexpr double first_damping = 0.5;

class GaussNewton {
public:
    GaussNewton(const Knots& knots, const std::vector<Term>& terms, Parameters start)
        : knots_(knots),
          terms_(terms),
          span_(std::ranges::max(terms, {}, &Term::span).span),
          are_ends_tied_(span_ > 1 && (knots.problem.is_cycle || knots.problem.bounds.keeps_seam)),
          is_at_reference_(start == knots.reference),
          minimum_{std::move(start), std::vector<std::optional<Limit>>(knots.size())},
          equations_(knots, span_, are_ends_tied_) {}

    Minimum run(const Spread& spread) && {
        const int margin = are_ends_tied_ ? knots_.size()
                           : span_ == 1   ? 0
                                          : frames_in(step_margin, knots_.stride * knots_.problem.dt);
        std::vector<FrameRange> ranges = {{0, knots_.size()}};
        for (double damping = first_damping; !ranges.empty(); damping *= damping_growth) {
            allow_stop(spread);
            Flags goes_on(knots_.size());
            for (const FrameRange range : ranges) {
                const Parameters step = step_of(range, damping - first_damping);
                minimum_.parameters.block(knots_.unknowns.start, range.start, step.rows(), step.cols()) +=
                    step.cwiseMax(-longest_step).cwiseMin(longest_step);
                const auto is_long = [&](int i) { return (step.col(i).array().abs() > knots_.step_tolerance).any(); };
                for (const FrameRange run : runs_where(range.size(), is_long)) {
                    fill(goes_on, {range.start + run.start - margin, range.start + run.end + margin}, true);
                }
            }
            ranges = runs_of(goes_on);
            is_at_reference_ = false;
        }
        return std::move(minimum_);
    }

private:
    /// For the knots of `range` alone.
    Parameters step_of(FrameRange range, double damping) {
        const FrameRange needed = equations_.reset(range, square(damping), is_at_reference_);
        Window window(knots_, minimum_.parameters);
        Residuals residuals(window);
        for (int knot = needed.start; knot < needed.end; ++knot) {
            window.move_to(knot);
            evaluate(window, residuals);
            equations_.add(window, residuals);
        }
        return equations_.solve();
    }

    void evaluate(const Window& window, Residuals& residuals) {
        residuals.clear();
        minimum_.binding[window.knot()].reset();
        for (const Term& term : terms_) {
            const std::size_t before = residuals.all().size();
            if (window.knot() + term.span <= knots_.size()) {
                term.add(window, residuals);
            }
            if (term.limit && residuals.all().size() > before) {
                minimum_.binding[window.knot()] = term.limit;
            }
        }
    }

    const Knots& knots_;
    const std::vector<Term>& terms_;
    int span_;
    bool are_ends_tied_;
    bool is_at_reference_;
    Minimum minimum_;
    NormalEquations equations_;
};

}  // namespace

Minimum minimise(const Knots& knots, const std::vector<Term>& terms, Parameters start, const Spread& spread) {
    return GaussNewton(knots, terms, std::move(start)).run(spread);
}

}  // namespace footplant
