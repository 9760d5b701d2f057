#pragma once

// An error term adds residuals that the solver makes small, with their derivatives. Its weight multiplies an error in
// metres, radians and seconds before that is squared. The form follows the error functions of Meta's Momentum and the
// tasks of Kevin Zakka's mink.

#include "footplant/core/solve/window.h"

namespace footplant {

/// How the cost of a residual grows with its length, if not as its square. At most one of these is set.
struct Loss {
    double slack = 0;         ///< Up to this length it costs nothing, and beyond it the square of the excess.
    double yield = no_limit;  ///< From about this length the cost grows in a line: the pseudo-Huber loss.
};

/// Residuals at one knot, each of up to three numbers.
class Residuals {
public:
    /// The derivative of a residual by one parameter.
    struct Slope {
        int knot = 0;
        int parameter = 0;
        Vec3 value;
    };
    struct Residual {
        Vec3 value;
        Loss loss;
        FrameRange slopes;
    };

    explicit Residuals(const Window& window) : window_(window) {}

    /// Begins a residual. The calls that follow give its derivative, each for other parameters.
    Residuals& add(const Vec3& value, Loss loss = {}) {
        residuals_.push_back({value, loss, {count(slopes_), count(slopes_)}});
        return *this;
    }
    Residuals& add(double value, Loss loss = {}) { return add(Vec3(value, 0, 0), loss); }

    Residuals& by_parameter(int step, int parameter, const Vec3& slope) {
        slopes_.push_back({window_.knot() + step, parameter, slope});
        ++residuals_.back().slopes.end;
        return *this;
    }
    Residuals& by_parameter(int step, int parameter, double slope) {
        return by_parameter(step, parameter, Vec3(slope, 0, 0));
    }
    /// It has `factor` times the shift of the root.
    Residuals& by_shift(int step, const Mat3& factor);
    /// It has `factor` times the position of a site against the root.
    Residuals& by_reach(int step, int limb, int site, const Mat3& factor);
    /// It has `factor` times the position of a site.
    Residuals& by_site(int step, int limb, int site, const Mat3& factor) {
        return by_shift(step, factor).by_reach(step, limb, site, factor);
    }
    /// It has `factor` times `Window::slip`.
    Residuals& by_slip(int limb, int site, const Mat3& factor) {
        return by_site(0, limb, site, -factor).by_site(1, limb, site, factor);
    }

    [[nodiscard]] const std::vector<Residual>& all() const { return residuals_; }
    [[nodiscard]] const std::vector<Slope>& slopes() const { return slopes_; }
    void clear() {
        residuals_.clear();
        slopes_.clear();
    }

private:
    const Window& window_;
    std::vector<Residual> residuals_;
    std::vector<Slope> slopes_;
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
    /// Whether it also applies where each limb is solved alone, frame by frame.
    bool is_local = false;
    std::optional<Limit> limit;  ///< The limit that it keeps, if any. It adds nothing while that is kept.
};

}  // namespace footplant
