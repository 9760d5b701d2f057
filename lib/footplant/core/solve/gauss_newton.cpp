#include "footplant/core/solve/gauss_newton.h"

#include "footplant/core/solve/band_system.h"

namespace footplant {
namespace {

/// Each step is taken only where the last one had not settled, and this many seconds around.
constexpr double unsettled_margin = 0.3;
/// In metres or radians. The kinematics are far from linear beyond this.
constexpr double longest_step = 0.3;
/// Limits that come and go can send the steps round in a circle. So each step is damped this many times as much as the
/// last, from `first_damping` per metre or radian, until none is left.
constexpr double damping_growth = 1.25;
constexpr double first_damping = 0.5;

/// The squared distance that stands for the cost of a residual in one step.
struct Quadratic {
    std::optional<Mat3> metric;  ///< What its slopes are multiplied by.
    Vec3 target;                 ///< How it should change, in that metric.
};

/// A loss that yields is met by reweighting, once the solve `has_begun`. Before that, all is taken to hold.
Quadratic quadratic_of(const Vec3& value, const Loss& loss, bool has_begun) {
    if (loss.slack > 0) {
        // A limit on a length is a ball, whose surface curves away from a step along it.
        const double excess = std::max(value.norm() - loss.slack, 0.0);
        const Vec3 outward = value.normalized();
        const double across = std::sqrt(excess / value.norm());
        return {across * Mat3::Identity() + (1 - across) * outward * outward.transpose(), -excess * outward};
    }
    if (loss.yield < no_limit && has_begun) {
        const double scale = 1 / std::sqrt(std::sqrt(1 + value.squaredNorm() / square(loss.yield)));
        return {scale * Mat3::Identity(), -scale * value};
    }
    return {std::nullopt, -value};
}

class GaussNewton {
public:
    GaussNewton(const Knots& knots, const std::vector<Term>& terms, Parameters start)
        : knots_(knots),
          terms_(terms),
          block_(knots.unknowns.size()),
          span_(std::ranges::max(terms, {}, &Term::span).span),
          is_folded_(span_ > 1 && (knots.problem.is_cycle || knots.problem.bounds.keeps_seam)),
          has_begun_(start != knots.reference),
          minimum_{std::move(start), std::vector<std::optional<Limit>>(knots.size())} {}

    Minimum run(const Spread& spread) && {
        const int margin = is_folded_   ? knots_.size()
                           : span_ == 1 ? 0
                                        : frames_in(unsettled_margin, knots_.stride * knots_.problem.dt);
        std::vector<FrameRange> ranges = {{0, knots_.size()}};
        for (double damping = first_damping; !ranges.empty(); damping *= damping_growth) {
            allow_stop(spread);
            Flags unsettled(knots_.size());
            for (const FrameRange range : ranges) {
                const Signal sizes = take_step(range, damping - first_damping);
                for (const FrameRange run :
                     runs_where(range.size(), [&](int i) { return sizes[i] > knots_.settled_step; })) {
                    fill(unsettled, {range.start + run.start - margin, range.start + run.end + margin}, true);
                }
            }
            ranges = runs_of(unsettled);
            has_begun_ = true;
        }
        return std::move(minimum_);
    }

private:
    /// Moves the knots of `range` alone. Returns how far each moved.
    Signal take_step(FrameRange range, double damping) {
        place_unknowns(range);
        system_.reset(count(places_), square(damping));
        Window window(knots_, minimum_.parameters);
        Residuals residuals(window);
        for (int knot = std::max(range.start - span_ + 1, 0); knot < std::min(range.end, knots_.own); ++knot) {
            window.move_to(knot);
            evaluate(window, residuals);
            add_equations(residuals, range);
        }
        const Signal solution = system_.solve();
        return tabulate<double>(range.size(), [&](int knot) {
            double size = 0;
            for (int i = 0; i < block_; ++i) {
                const int place = places_[knot * block_ + i];
                const double step = place >= 0 && std::isfinite(solution[place]) ? solution[place] : 0;
                minimum_.parameters(knots_.unknowns.start + i, range.start + knot) +=
                    std::clamp(step, -longest_step, longest_step);
                size = std::max(size, std::abs(step));
            }
            return size;
        });
    }

    /// Where the last knots are tied to the first, they are taken from both ends in turn, which keeps the system a
    /// band.
    void place_unknowns(FrameRange range) {
        places_.clear();
        for (int knot = 0; knot < range.size(); ++knot) {
            const int slot = is_folded_ ? std::min(2 * knot, 2 * (range.size() - knot) - 1) : knot;
            for (int i = 0; i < block_; ++i) {
                places_.push_back(knots_.pinned(knots_.unknowns.start + i, range.start + knot) ? -1
                                                                                               : slot * block_ + i);
            }
        }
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

    void add_equations(const Residuals& residuals, FrameRange range) {
        for (const auto& [value, loss, slopes] : residuals.all()) {
            const auto [metric, target] = quadratic_of(value, loss, has_begun_);
            entries_.clear();
            for (int i = slopes.start; i < slopes.end; ++i) {
                const auto& [knot, parameter, slope] = residuals.slopes()[i];
                const bool is_within = knot >= range.start && knot < range.end && parameter >= knots_.unknowns.start;
                const int place =
                    is_within ? places_[(knot - range.start) * block_ + parameter - knots_.unknowns.start] : -1;
                if (place >= 0) {
                    entries_.push_back({place, metric ? *metric * slope : slope});
                }
            }
            system_.add(entries_, target);
        }
    }

    const Knots& knots_;
    const std::vector<Term>& terms_;
    int block_;  ///< The unknowns of one knot.
    int span_;
    bool is_folded_;
    bool has_begun_;
    Minimum minimum_;
    std::vector<int> places_;  ///< By knot of a range and unknown, its place in the system, or -1 if it is pinned.
    std::vector<BandSystem::Entry> entries_;
    BandSystem system_;
};

}  // namespace

Minimum minimise(const Knots& knots, const std::vector<Term>& terms, Parameters start, const Spread& spread) {
    return GaussNewton(knots, terms, std::move(start)).run(spread);
}

}  // namespace footplant
