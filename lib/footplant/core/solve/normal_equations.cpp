#include "footplant/core/solve/normal_equations.h"

namespace footplant {
namespace {

/// The squared distance that stands for the cost of a residual in one step.
struct Quadratic {
    Vec3 target;  ///< How the residual should change, once that change is weighted.
    double scale = 1;
    std::optional<Mat3> metric;  ///< The weight, if it is not that scale.

    template <typename Derivative>
    [[nodiscard]] Derivative weighted(const Derivative& derivative) const {
        return metric ? Derivative(*metric * derivative) : Derivative(scale * derivative);
    }
};

inline Quadratic quadratic_of(const Vec3& value, const Loss& loss, bool is_at_reference) {
    if (loss.slack > 0) {
        // A limit on a length is a ball, whose surface curves away from a step along it.
        const double excess = std::max(value.norm() - loss.slack, 0.0);
        const Vec3 outward = value.normalized();
        const double across = std::sqrt(excess / value.norm());
        return {-excess * outward, 1, across * Mat3::Identity() + (1 - across) * outward * outward.transpose()};
    }
    if (loss.huber < no_limit && !is_at_reference) {
        const double scale = 1 / std::sqrt(std::sqrt(1 + value.squaredNorm() / square(loss.huber)));
        return {-scale * value, scale};
    }
    return {-value};
}

}  // namespace

FrameRange NormalEquations::reset(FrameRange moved, double damping, bool is_at_reference) {
    moved_ = moved;
    covered_ = widened(moved, span_ - 1, knots_.size());
    is_at_reference_ = is_at_reference;
    system_.reset(covered_.size() * knots_.unknowns.size(), damping);
    return {covered_.start, std::min(moved.end, knots_.own)};
}

int NormalEquations::origin_of(int knot) const {
    // Knots that are tied are taken from both ends in turn, which keeps the system a band.
    const int slot = are_ends_tied_ ? std::min(2 * knot, 2 * (covered_.end - knot) - 1) : knot - covered_.start;
    return slot * knots_.unknowns.size() - knots_.unknowns.start;
}

void NormalEquations::pin(int knot) {
    const bool stays = knot < moved_.start || knot >= moved_.end;
    for (int parameter = knots_.unknowns.start; parameter < knots_.unknowns.end; ++parameter) {
        if (stays || knots_.pinned(parameter, knot)) {
            system_.pin(origin_of(knot) + parameter);
        }
    }
}

void NormalEquations::add(const Window& window, const Residuals& residuals) {
    for (const Residuals::Stencil& stencil : residuals.stencils()) {
        add_stencil(window, stencil);
    }
    for (const Residuals::Residual& residual : residuals.all()) {
        if (residual.slopes.size() > 0) {
            add_of_parameters(window.knot(), residuals, residual);
        } else {
            by_limb_[residual.limb].push_back(&residual);
        }
    }
    for (int limb = 0; limb < count(by_limb_); ++limb) {
        if (!by_limb_[limb].empty()) {
            add_of_limb(window, residuals, limb);
            by_limb_[limb].clear();
        }
    }
    pin(window.knot());
    if (!are_ends_tied_) {
        system_.close_before(origin_of(window.knot()) + knots_.unknowns.end);
    }
}

void NormalEquations::add_stencil(const Window& window, const Residuals::Stencil& stencil) {
    const auto& [parameters, span, factors] = stencil;
    const auto stiffness = std::span(knots_.stiffness).subspan(parameters.start, parameters.size());
    for (int step = span - 1; step >= 0; --step) {
        const int first = origin_of(window.knot() + step) + parameters.start;
        for (int other = 0; other < span; ++other) {
            const double product = factors[step].dot(factors[other]);
            if (other >= step) {
                system_.add_diagonal(first, origin_of(window.knot() + other) + parameters.start, product, stiffness);
            }
            for (int i = 0; i < parameters.size() && !is_at_reference_; ++i) {
                system_.add_sum(first + i,
                                -product * square(stiffness[i]) * window.change(other, parameters.start + i));
            }
        }
    }
}

void NormalEquations::add_of_parameters(int knot, const Residuals& residuals, const Residuals::Residual& residual) {
    const Quadratic cost = quadratic_of(residual.value, residual.loss, is_at_reference_);
    entries_.resize(std::max(count(entries_), residual.slopes.size()));
    auto next = entries_.begin();
    for (const auto& [step, parameter, slope] : residuals.slopes_of(residual)) {
        *next++ = {origin_of(knot + step) + parameter, cost.weighted(slope)};
    }
    system_.add({entries_.begin(), next}, cost.target);
}

void NormalEquations::add_of_limb(const Window& window, const Residuals& residuals, int limb) {
    steps_.clear();
    for (const Residuals::Residual* residual : by_limb_[limb]) {
        for (const Residuals::Motion& motion : residuals.motions_of(*residual)) {
            if (std::ranges::count(steps_, motion.step) == 0) {
                steps_.push_back(motion.step);
            }
        }
    }
    std::ranges::sort(steps_, {}, [&](int step) { return origin_of(window.knot() + step); });
    block_.unknowns.clear();
    for (const int step : steps_) {
        const int origin = origin_of(window.knot() + step);
        for (int axis = knots_.unknowns.start; axis < root_parameters; ++axis) {
            block_.unknowns.push_back(origin + axis);
        }
        for (const JointAxis& axis : window.pose(step, limb).axes) {
            block_.unknowns.push_back(origin + axis.parameter);
        }
    }
    const int columns = count(block_.unknowns) / count(steps_);
    if (columns == 0) {
        return;
    }
    while (block_.unknowns.size() % packet_size != 0) {
        block_.unknowns.push_back(block_.unknowns.back());
    }
    block_.targets.clear();
    block_.rows.resize(std::max(block_.rows.size(), 3 * by_limb_[limb].size() * block_.unknowns.size()));
    for (const Residuals::Residual* residual : by_limb_[limb]) {
        add_rows(window, residuals, *residual, columns);
    }
    system_.add(block_);
    std::fill_n(block_.rows.begin(), block_.targets.size() * block_.unknowns.size(), 0);
}

void NormalEquations::add_rows(const Window& window, const Residuals& residuals, const Residuals::Residual& residual,
                               int columns) {
    const Quadratic cost = quadratic_of(residual.value, residual.loss, is_at_reference_);
    const int shifts = root_parameters - knots_.unknowns.start;
    // Most residuals are one number or two, and the others get no row.
    std::array<double*, 3> rows{};
    for (const Residuals::Motion& motion : residuals.motions_of(residual)) {
        const Mat3 factor = cost.weighted(motion.factor);
        const auto first = (std::ranges::find(steps_, motion.step) - steps_.begin()) * columns;
        const JointAxis* const axes = window.pose(motion.step, residual.limb).axes.data();
        const GroundTransform& place = window.placement(motion.step).place;
        for (int part = 0; part < 3; ++part) {
            const Vec3 along = factor.row(part);
            if (along == Vec3::Zero()) {
                continue;
            }
            if (rows[part] == nullptr) {
                rows[part] = &block_.rows[block_.targets.size() * block_.unknowns.size()];
                block_.targets.push_back(cost.target[part]);
            }
            double* const own = rows[part] + first;
            if (motion.has_shift && shifts > 0) {
                Eigen::Map<Vec3>{own} += GroundTransform{place.cosine, -place.sine}.turned(along);
            }
            motion.add_derivatives(axes, along, own + shifts);
        }
    }
}

Parameters NormalEquations::solve() {
    for (int knot = std::min(moved_.end, knots_.own); knot < covered_.end; ++knot) {
        pin(knot);
    }
    const Signal solution = system_.solve();
    Parameters step(knots_.unknowns.size(), moved_.size());
    for (int knot = 0; knot < moved_.size(); ++knot) {
        std::transform(&solution[origin_of(moved_.start + knot) + knots_.unknowns.start],
                       solution.data() + origin_of(moved_.start + knot) + knots_.unknowns.end, &step(0, knot),
                       [](double value) { return std::isfinite(value) ? value : 0; });
    }
    return step;
}

}  // namespace footplant
