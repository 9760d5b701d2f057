#pragma once

// An error term adds residuals that the solver makes small, with their derivatives. Its weight multiplies an error in
// metres, radians and seconds before that is squared. The form follows the error functions of Meta's Momentum and the
// tasks of Kevin Zakka's mink.

#include <span>

#include "footplant/core/solve/window.h"

namespace footplant {

/// How the cost of a residual grows with its length, if not as its square. At most one of these is set.
struct Loss {
    double slack = 0;         ///< Up to this length it costs nothing, and beyond it the square of the excess.
    double huber = no_limit;  ///< From about this length the cost grows in a line: the pseudo-Huber loss.
};

/// Residuals at one knot, each of up to three numbers. One depends either on a few parameters, or on the root's shift
/// and the pose of one limb.
class Residuals {
public:
    /// The derivative of a residual by one parameter.
    struct Slope {
        int step = 0;
        int parameter = 0;
        Vec3 value;
    };
    /// A point or a direction on a limb, of which a residual has `factor` times the motion.
    struct Motion {
        int step = 0;
        int axes = 0;  ///< How many of the limb's axes move it.
        bool has_shift = false;
        bool is_point = true;
        Vec3 vector;
        Mat3 factor;

        /// Adds to `row` the derivatives of its part along `direction`, one for each of the axes that move it.
        void add_derivatives(const JointAxis* first, const Vec3& direction, double* row) const {
            const Wrench plain = wrench_of(direction);
            for (const JointAxis& axis : std::span(first, axes)) {
                *row++ += axis.shear ? axis.power_of(wrench_of(*axis.shear * direction)) : axis.power_of(plain);
            }
        }
        [[nodiscard]] Wrench wrench_of(const Vec3& direction) const {
            return {(is_point ? 1 : 0) * direction, vector.cross(direction)};
        }
    };
    struct Residual {
        Vec3 value;
        Loss loss;
        FrameRange slopes;
        FrameRange motions;
        int limb = 0;  ///< Of those motions.
    };

    /// A residual for each of `parameters`: its stiffness times the sum of its changes at the first `span` knots, each
    /// times its factor. Most residuals are of this kind, and they cost far less when they are added in one piece.
    struct Stencil {
        FrameRange parameters;
        int span = 0;
        std::array<Vec3, longest_span> factors;
    };

    explicit Residuals(const Window& window) : window_(window) {}

    /// Begins a residual. The calls that follow give its derivative.
    Residuals& add(const Vec3& value, Loss loss = {}) {
        residuals_.emplace_back(value, loss, FrameRange{count(slopes_), count(slopes_)},
                                FrameRange{count(motions_), count(motions_)});
        return *this;
    }
    Residuals& add(double value, Loss loss = {}) { return add(Vec3(value, 0, 0), loss); }

    /// Adds a Stencil, which needs no derivative.
    void add_stencil(FrameRange parameters, const auto&... factors) {
        Stencil& stencil = stencils_.emplace_back();
        stencil.parameters = parameters;
        ((stencil.factors[stencil.span++] = factors), ...);
    }

    /// Once for each parameter that it depends on.
    Residuals& by_parameter(int step, int parameter, const Vec3& slope) {
        slopes_.emplace_back(step, parameter, slope);
        ++residuals_.back().slopes.end;
        return *this;
    }
    Residuals& by_parameter(int step, int parameter, double slope) {
        return by_parameter(step, parameter, Vec3(slope, 0, 0));
    }
    /// It has `factor` times the shift of the root.
    Residuals& by_shift(int step, const Mat3& factor) {
        return by_motion(residuals_.back().limb, step, 0, true, true, Vec3::Zero(), factor);
    }
    /// It has `factor` times the position of a site against the root.
    Residuals& by_reach(int step, int limb, int site, const Mat3& factor) {
        const SitePose& pose = window_.pose(step, limb).sites[site];
        return by_motion(limb, step, pose.axes, false, true, pose.position, factor);
    }
    /// It has `factor` times the position of a site.
    Residuals& by_site(int step, int limb, int site, const Mat3& factor) {
        by_reach(step, limb, site, factor).motions_.back().has_shift = true;
        return *this;
    }
    /// It has `factor` times `Window::slip`.
    Residuals& by_slip(int limb, int site, const Mat3& factor) {
        return by_site(0, limb, site, -factor).by_site(1, limb, site, factor);
    }
    /// It has `factor` times a `direction` that is fixed to the last link of a limb.
    Residuals& by_direction(int limb, const Vec3& direction, const Mat3& factor) {
        return by_motion(limb, 0, count(window_.pose(0, limb).axes), false, false, direction, factor);
    }

    [[nodiscard]] const std::vector<Residual>& all() const { return residuals_; }
    [[nodiscard]] const std::vector<Stencil>& stencils() const { return stencils_; }
    [[nodiscard]] std::span<const Slope> slopes_of(const Residual& residual) const {
        return std::span(slopes_).subspan(residual.slopes.start, residual.slopes.size());
    }
    [[nodiscard]] std::span<const Motion> motions_of(const Residual& residual) const {
        return std::span(motions_).subspan(residual.motions.start, residual.motions.size());
    }
    void clear() {
        residuals_.clear();
        stencils_.clear();
        slopes_.clear();
        motions_.clear();
    }

private:
    /// `fields` are those of a Motion.
    template <typename... Fields>
    Residuals& by_motion(int limb, const Fields&... fields) {
        motions_.emplace_back(fields...);
        ++residuals_.back().motions.end;
        residuals_.back().limb = limb;
        return *this;
    }

    const Window& window_;
    std::vector<Residual> residuals_;
    std::vector<Stencil> stencils_;
    std::vector<Slope> slopes_;
    std::vector<Motion> motions_;
};

/// The factor that gives a single number: the part of a vector along `direction`, times its length.
[[nodiscard]] inline Mat3 along(const Vec3& direction) {
    return Vec3::UnitX() * direction.transpose();
}

/// The factor that gives `scale` times the horizontal part of a vector.
[[nodiscard]] inline Mat3 over_ground(double scale) {
    return Vec3(scale, 0, scale).asDiagonal();
}

struct Term {
    std::string_view name;
    void (*add)(const Window& window, Residuals& residuals) = nullptr;
    int span = 1;  ///< How many knots it looks at, from the window's on.
    /// Whether it also applies where each frame is solved alone.
    bool is_local = false;
    std::optional<Limit> limit;  ///< The limit that it keeps, if any. It adds nothing while that is kept.
};

}  // namespace footplant
