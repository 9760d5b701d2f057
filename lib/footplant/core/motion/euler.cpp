// Quaternion to angles follows Bernardes and Viollet, "Quaternion to Euler angles conversion: a direct, general and
// computationally efficient method" (2022).

#include "footplant/core/motion/euler.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "footplant/core/motion/packet.h"

namespace footplant {
namespace {

constexpr double quarter_turn = 90;
constexpr double half_turn = 180;
constexpr double full_turn = 360;

/// The nearest whole number, without the library call that std::round costs on baseline x86-64.
template <typename Number>
Number whole(const Number& value) {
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

/// The polynomial with these `terms`. It is summed in pairs of them, so that few steps wait for another.
Packet series(const std::array<double, 8>& terms, const Packet& value) {
    const auto pair = [&](std::size_t term) -> Packet { return terms[term] + terms[term + 1] * value; };
    const Packet squared = value * value;
    return (pair(0) + squared * pair(2)) + (squared * squared) * (pair(4) + squared * pair(6));
}

/// The sines and cosines of half of `angles`. Degrees reduce to an eighth of a turn exactly, and there the series are
/// good to 1e-15. This is several times as fast as the C library, and gives the same bits everywhere.
std::pair<Packet, Packet> half_angles(const Packet& angles) {
    constexpr auto sine_terms = taylor_terms(1);
    constexpr auto cosine_terms = taylor_terms(0);
    const auto halves = whole<Packet>(angles * (1 / half_turn));
    const Packet rest = (angles - halves * half_turn) * radians(0.5);
    const Packet sine = rest * series(sine_terms, rest * rest);
    const Packet cosine = series(cosine_terms, rest * rest);
    const Packet quadrant = halves - 4.0 * whole<Packet>(halves * 0.25);  // -2 to 2
    const Packet quadrant_cosine = 1.0 - absolute(quadrant);
    const Packet quadrant_sine = quadrant * (2.0 - absolute(quadrant));
    return {quadrant_cosine * sine + quadrant_sine * cosine, quadrant_cosine * cosine - quadrant_sine * sine};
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

/// std::atan2 in degrees: the nearest of a few known angles, and a short series for
/// the rest. As with `half_angles`, this is for speed and for the same bits everywhere.
Packet directions_of(const Packet& y, const Packet& x) {
    constexpr double steps = 8;
    static constexpr auto known = [] {
        std::array<double, static_cast<std::size_t>(steps) + 1> angles{};
        for (std::size_t step = 0; step < angles.size(); ++step) {
            angles[step] = slow_arctangent(static_cast<double>(step) / steps);
        }
        return angles;
    }();
    constexpr std::array terms = {1.0, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15};
    const Packet zero = packet_of(0);
    const Packet across = absolute(x);
    const Packet up = absolute(y);
    const Packet shorter = where_below(across, up, across, up);
    const Packet longer = where_below(across, up, up, across) + std::numeric_limits<double>::min();
    const Packet ratio = shorter / longer;
    // NaN gives a valid step too.
    const auto step = whole<Packet>(where_below(ratio, packet_of(1), ratio, packet_of(1)) * steps);
    const Packet rest = (steps * shorter - step * longer) / (steps * longer + step * shorter);
    const auto known_at = [&](int lane) { return known[static_cast<int>(step[lane])]; };
    const Packet octant =
        degrees(1) * (Packet{known_at(0), known_at(1), known_at(2), known_at(3)} + rest * series(terms, rest * rest));
    const Packet quadrant = where_below(across, up, quarter_turn - octant, octant);
    const Packet half = where_below(x, zero, half_turn - quadrant, quadrant);
    return where_below(y, zero, -half, half);
}

/// 1 if the axes follow each other as x, y and z do, else -1.
constexpr double handedness(int first, int middle) {
    return middle == (first + 1) % 3 ? 1 : -1;
}

template <typename Angles>
Angles nearest_turns(const Angles& angles, const Angles& guide) {
    return angles + full_turn * whole<Angles>((guide - angles) * (1 / full_turn));
}

FOOTPLANT_KERNEL Quat compose(const Vec3& angles, EulerOrder order) {
    const auto [first, middle, last] = axes_of(order);
    const double hand = handedness(first, middle);
    const auto [sin, cos] = half_angles(Packet{angles[first], angles[middle], angles[last], 0.0});
    std::array<double, 3> part{};
    part[first] = cos[2] * cos[1] * sin[0] - hand * sin[2] * sin[1] * cos[0];
    part[middle] = cos[2] * sin[1] * cos[0] + hand * sin[2] * cos[1] * sin[0];
    part[last] = sin[2] * cos[1] * cos[0] - hand * cos[2] * sin[1] * sin[0];
    const double scalar = cos[2] * cos[1] * cos[0] + hand * sin[2] * sin[1] * sin[0];
    // In one piece, since a copy of numbers that were stored one by one stalls the processor.
    Quat rotation;
    store_packet(rotation.coeffs().data(), Packet{part[0], part[1], part[2], scalar});
    return rotation;
}

FOOTPLANT_KERNEL Vec3 decompose(const Quat& rotation, EulerOrder order, const Vec3& guide) {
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
    const Packet directions = directions_of(Packet{difference.y(), sum.y(), difference_size, 0.0},
                                            Packet{difference.x(), sum.x(), sum_size, 1.0});
    const Packet near{guide[first], guide[middle], guide[last], 0.0};
    const double half_difference = difference_size > locked ? directions[0] : (near[0] - hand * near[2]) / 2;
    const double half_sum = sum_size > locked ? directions[1] : (near[0] + hand * near[2]) / 2;

    double inner = half_sum + half_difference;
    const double tilt = 2 * directions[2] - quarter_turn;
    double outer = hand * (half_sum - half_difference);
    if (difference_size <= locked || sum_size <= locked) {
        // Only the sum or the difference is fixed, and up to whole turns: share what it lacks of the guide's.
        const double sign = sum_size <= locked ? -hand : hand;
        const double lack = nearest_turns(inner - near[0] + sign * (outer - near[2]), 0.0);
        inner = near[0] + lack / 2;
        outer = near[2] + sign * lack / 2;
    }
    const Packet direct = nearest_turns(Packet{inner, tilt, outer, 0.0}, near);
    const Packet flipped = nearest_turns(Packet{inner + half_turn, half_turn - tilt, outer + half_turn, 0.0}, near);
    const auto distance = [&](const Packet& angles) { return sum_of((angles - near) * (angles - near)); };
    const Packet nearest = distance(direct) <= distance(flipped) ? direct : flipped;
    Vec3 angles;
    angles[first] = nearest[0];
    angles[middle] = nearest[1];
    angles[last] = nearest[2];
    return angles;
}

FOOTPLANT_KERNEL void write_directions(const std::vector<Eigen::Vector2d>& points, double* angles) {
    for (std::size_t i = 0; i < points.size(); i += packet_size) {
        const auto at = [&](std::size_t lane) { return points[std::min(i + lane, points.size() - 1)].data(); };
        store_packet(angles + i, radians(1) * directions_of(Packet{at(0)[1], at(1)[1], at(2)[1], at(3)[1]},
                                                            Packet{at(0)[0], at(1)[0], at(2)[0], at(3)[0]}));
    }
}

}  // namespace

std::vector<double> polar_angles(const std::vector<Eigen::Vector2d>& points) {
    std::vector<double> angles(points.size() + packet_size);
    write_directions(points, angles.data());
    angles.resize(points.size());
    return angles;
}

double nearest_angle(double angle, double guide) {
    return nearest_turns(angle, guide);
}

Quat from_euler(const Vec3& angles, EulerOrder order) {
    constexpr double largest = 1e15;  // Past this a double holds no fraction of a turn.
    const double size = std::abs(angles.x()) + std::abs(angles.y()) + std::abs(angles.z());
    if (size == 0) {  // As many joints are in every frame.
        return Quat::Identity();
    }
    if (!(size < largest)) {
        return angles.allFinite() ? Quat(Quat::Identity()) : Quat(Eigen::Vector4d::Constant(NAN));
    }
    return compose(angles, order);
}

Vec3 nearest_euler(const Quat& rotation, EulerOrder order, const Vec3& guide) {
    return decompose(rotation, order, guide);
}

}  // namespace footplant
