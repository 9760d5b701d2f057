// Quaternion to angles follows Bernardes and Viollet, "Quaternion to Euler angles conversion: a direct, general and
// computationally efficient method" (2022).

#include "footplant/core/motion/euler.h"

#include <algorithm>
#include <cmath>

namespace footplant {
namespace {

constexpr double quarter_turn = 90;
constexpr double half_turn = 180;
constexpr double full_turn = 360;

/// The nearest whole number, without the library call that std::round costs on baseline x86-64.
double whole(double value) {
    constexpr double no_fraction = 0x1.8p52;  // A sum of this size has no bits left for a fraction.
    return (value + no_fraction) - no_fraction;
}

/// The Taylor coefficients of the sine (`first_power` 1) or the cosine (0), in the square of the angle.
constexpr std::array<double, 8> taylor_terms(int first_power) {
    std::array<double, 8> terms{1};
    for (std::size_t term = 1; term < terms.size(); ++term) {
        const double power = static_cast<double>(2 * term) + first_power;
        terms[term] = -terms[term - 1] / (power * (power - 1));
    }
    return terms;
}

struct HalfAngle {
    double sin;
    double cos;
};

/// The sine and cosine of half of `angle`. Degrees reduce to an eighth of a turn exactly, and there the series are good
/// to 1e-15. This is several times as fast as the C library, and gives the same bits everywhere.
inline HalfAngle half_angle(double angle) {
    constexpr auto sine_terms = taylor_terms(1);
    constexpr auto cosine_terms = taylor_terms(0);
    const double halves = whole(angle * (1 / half_turn));
    const double rest = (angle - halves * half_turn) * radians(0.5);
    const double second = square(rest);
    const double fourth = square(second);
    // Both series side by side, and in pairs of terms, so that few steps wait for another.
    const auto pair = [&](std::size_t term) -> Eigen::Array2d {
        return Eigen::Array2d(sine_terms[term], cosine_terms[term]) +
               second * Eigen::Array2d(sine_terms[term + 1], cosine_terms[term + 1]);
    };
    const Eigen::Array2d sums = (pair(0) + fourth * pair(2)) + square(fourth) * (pair(4) + fourth * pair(6));
    const double sine = rest * sums[0];
    const double cosine = sums[1];
    if (halves == 0) {
        return {sine, cosine};
    }
    const double quadrant = halves - 4 * whole(halves / 4);  // -2 to 2
    if (std::abs(quadrant) == 1) {
        return {quadrant * cosine, -quadrant * sine};
    }
    return quadrant == 0 ? HalfAngle{sine, cosine} : HalfAngle{-sine, -cosine};
}

/// The arctangent in radians, by Euler's series, which converges for any ratio.
constexpr double slow_arctangent(double ratio) {
    constexpr int terms = 60;
    double sum = 0;
    double term = ratio / (1 + square(ratio));
    for (int index = 1; index <= terms; ++index) {
        sum += term;
        term *= 2 * index * square(ratio) / ((2 * index + 1) * (1 + square(ratio)));
    }
    return sum;
}

/// std::atan2 in degrees, for a direction that is not zero: the nearest of a few known angles, and a short series for
/// the rest. As with `half_angle`, this is for speed and for the same bits everywhere.
inline double direction_of(double y, double x) {
    constexpr int steps = 8;
    static constexpr auto known = [] {
        std::array<double, steps + 1> angles{};
        for (int step = 0; step <= steps; ++step) {
            angles[step] = slow_arctangent(static_cast<double>(step) / steps);
        }
        return angles;
    }();
    const double shorter = std::min(std::abs(x), std::abs(y));
    const double longer = std::max(std::abs(x), std::abs(y));
    const double step = whole(std::min(1.0, shorter / longer) * steps);  // With 1 first, NaN gives a valid step too.
    const double rest = (steps * shorter - step * longer) / (steps * longer + step * shorter);
    double series = 0;
    for (const double power : {11, 9, 7, 5, 3, 1}) {
        series = 1 / power - series * square(rest);
    }
    const double octant = degrees(known[static_cast<int>(step)] + rest * series);
    const double quadrant = std::abs(y) > std::abs(x) ? quarter_turn - octant : octant;
    return std::copysign(x < 0 ? half_turn - quadrant : quadrant, y);
}

/// 1 if the axes follow each other as x, y and z do, else -1.
constexpr double handedness(int first, int middle) {
    return middle == (first + 1) % 3 ? 1 : -1;
}

Vec3 nearest_turns(const Vec3& angles, const Vec3& guide) {
    return {nearest_angle(angles.x(), guide.x()), nearest_angle(angles.y(), guide.y()),
            nearest_angle(angles.z(), guide.z())};
}

// With the order known when compiling, the parts of a rotation stay in registers.
template <EulerOrder order>
Quat compose(const Vec3& angles) {
    const auto [first, middle, last] = axes_of(order);
    const double hand = handedness(first, middle);
    const HalfAngle inner = half_angle(angles[first]);
    const HalfAngle tilt = half_angle(angles[middle]);
    const HalfAngle outer = half_angle(angles[last]);
    std::array<double, 3> part{};
    part[first] = outer.cos * tilt.cos * inner.sin - hand * outer.sin * tilt.sin * inner.cos;
    part[middle] = outer.cos * tilt.sin * inner.cos + hand * outer.sin * tilt.cos * inner.sin;
    part[last] = outer.sin * tilt.cos * inner.cos - hand * outer.cos * tilt.sin * inner.sin;
    return {outer.cos * tilt.cos * inner.cos + hand * outer.sin * tilt.sin * inner.sin, part[0], part[1], part[2]};
}

template <EulerOrder order>
Vec3 decompose(const Quat& rotation, const Vec3& guide) {
    // Within this of gimbal lock (in radians), the rounding of a float is enough to decide one of the outer angles.
    constexpr double locked = 5e-7;
    const auto [first, middle, last] = axes_of(order);
    const double hand = handedness(first, middle);
    const auto& part = rotation.coeffs();
    // These point along half the difference and half the sum of the outer angles. Each vanishes at one of the locks.
    const Eigen::Vector2d difference(rotation.w() + part[middle], part[first] - hand * part[last]);
    const Eigen::Vector2d sum(rotation.w() - part[middle], part[first] + hand * part[last]);
    const double difference_size = difference.norm();
    const double sum_size = sum.norm();
    const double half_difference = difference_size > locked ? direction_of(difference.y(), difference.x())
                                                            : (guide[first] - hand * guide[last]) / 2;
    const double half_sum =
        sum_size > locked ? direction_of(sum.y(), sum.x()) : (guide[first] + hand * guide[last]) / 2;

    Vec3 direct;
    direct[first] = half_sum + half_difference;
    direct[middle] = 2 * direction_of(difference_size, sum_size) - quarter_turn;
    direct[last] = hand * (half_sum - half_difference);
    if (difference_size <= locked || sum_size <= locked) {
        // Only the sum or the difference is fixed, and up to whole turns: share what it lacks of the guide's.
        const double sign = sum_size <= locked ? -hand : hand;
        const double lack = nearest_angle(direct[first] - guide[first] + sign * (direct[last] - guide[last]), 0);
        direct[first] = guide[first] + lack / 2;
        direct[last] = guide[last] + sign * lack / 2;
    }
    Vec3 flipped = direct + Vec3::Constant(half_turn);
    flipped[middle] = half_turn - direct[middle];
    direct = nearest_turns(direct, guide);
    flipped = nearest_turns(flipped, guide);
    return (direct - guide).squaredNorm() <= (flipped - guide).squaredNorm() ? direct : flipped;
}

}  // namespace

double nearest_angle(double angle, double guide) {
    return angle + full_turn * whole((guide - angle) * (1 / full_turn));
}

Quat from_euler(const Vec3& angles, EulerOrder order) {
    constexpr double largest = 1e15;  // Past this a double holds no fraction of a turn.
    if (!(angles.cwiseAbs().sum() < largest)) {
        return angles.allFinite() ? Quat(Quat::Identity()) : Quat(Eigen::Vector4d::Constant(NAN));
    }
    static constexpr std::array by_order = {compose<EulerOrder::xyz>, compose<EulerOrder::xzy>,
                                            compose<EulerOrder::yzx>, compose<EulerOrder::yxz>,
                                            compose<EulerOrder::zxy>, compose<EulerOrder::zyx>};
    return by_order[static_cast<std::size_t>(order)](angles);
}

Vec3 nearest_euler(const Quat& rotation, EulerOrder order, const Vec3& guide) {
    static constexpr std::array by_order = {decompose<EulerOrder::xyz>, decompose<EulerOrder::xzy>,
                                            decompose<EulerOrder::yzx>, decompose<EulerOrder::yxz>,
                                            decompose<EulerOrder::zxy>, decompose<EulerOrder::zyx>};
    return by_order[static_cast<std::size_t>(order)](rotation, guide);
}

}  // namespace footplant
