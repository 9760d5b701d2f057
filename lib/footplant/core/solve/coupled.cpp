#include "footplant/core/solve/coupled.h"

#include <array>
#include <cmath>

#include "footplant/core/solve/band_system.h"

namespace footplant {
namespace {

/// Weights on the velocity and the acceleration of an offset, and on the offset itself where that is fixed.
struct Smoothness {
    double velocity;
    double acceleration;
};

constexpr double path_weight = 1.7;
constexpr double sink_weight = 3;
constexpr Smoothness pelvis_smoothness{0.35, 0.05};
constexpr Smoothness pelvis_height_smoothness{0.35, 0.07};
constexpr double pose_weight = 1;
constexpr Smoothness toe_smoothness{0.12, 0.008};
constexpr Smoothness toe_height_smoothness{0.12, 0.015};
// The weight on the change of a leg's length is `knee_weight` at `usual_slack`, and grows as the leg straightens.
constexpr double usual_slack = 0.02;
constexpr double least_slack = 0.004;
constexpr double knee_time = 0.1;
/// On reaching past half the slack, and on sinking into the floor.
constexpr double bound_weight = 30;
constexpr double held_weight = 1e4;
constexpr int most_rounds = 6;
constexpr double converged = 5e-4;

/// The change of a leg's length as a linear function of its toe's offset less the pelvis's.
struct LengthConstraint {
    Vec3 direction = Vec3::Zero();
    double constant = 0;
    double weight = 0;
    // Once a bound is broken it stays in force: letting go of it again makes the rounds go in circles.
    bool overreaches = false;
    bool sinks = false;
};

class Equations {
public:
    explicit Equations(const CoupledProblem& problem)
        : problem_(problem),
          knots_(count(problem.pelvis)),
          block_(3 + 3 * count(problem.legs)),
          system_(knots_ * block_, 2 * block_),
          offsets_(static_cast<std::size_t>(knots_) * block_),
          lengths_(problem.legs.size(), std::vector<LengthConstraint>(knots_)) {}

    /// One Gauss-Newton step. Returns how far it moved any offset.
    double improve(bool first) {
        for (int knot = 0; knot < knots_; ++knot) {
            add_pelvis(knot);
            for (int leg = 0; leg < count(problem_.legs); ++leg) {
                linearise(leg, knot, first);
                add_toe(leg, knot);
                add_knee(leg, knot);
            }
        }
        const Signal next = system_.solve();
        double moved = 0;
        for (std::size_t i = 0; i < next.size(); ++i) {
            moved = std::max(moved, std::abs(next[i] - offsets_[i]));
        }
        offsets_ = next;
        return moved;
    }

    [[nodiscard]] Vec3 offset(int point, int knot) const { return Vec3(&offsets_[index(point, knot)]); }

private:
    /// Point 0 is the pelvis, and point `leg + 1` that leg's toe.
    [[nodiscard]] int index(int point, int knot) const { return knot * block_ + 3 * point; }

    /// Wishes the sum of `factors` times the unknowns at ascending `indices` to be `target`.
    template <std::size_t size>
    void add(const std::array<int, size>& indices, const std::array<double, size>& factors, double target,
             double weight) {
        for (std::size_t i = 0; i < size; ++i) {
            const double scaled = square(weight) * factors[i];
            double* row = system_.row(indices[i]);
            for (std::size_t j = i; j < size; ++j) {
                row[indices[j] - indices[i]] += scaled * factors[j];
            }
            system_.sum(indices[i]) += scaled * target;
        }
    }

    void add_value(int unknown, double target, double weight) { add<1>({unknown}, {1}, target, weight); }

    void add_velocity(int unknown, double target, double weight) {
        add<2>({unknown, unknown + block_}, {-1, 1}, target * problem_.dt, weight / problem_.dt);
    }

    void add_smoothness(int unknown, int knot, double velocity, const Smoothness& smoothness) {
        if (knot + 1 < knots_) {
            const bool is_frozen = problem_.pelvis[knot].is_frozen;
            add_velocity(unknown, is_frozen ? 0 : velocity, is_frozen ? held_weight : smoothness.velocity);
        }
        if (knot + 2 < knots_ && problem_.pelvis[knot].is_frozen == problem_.pelvis[knot + 1].is_frozen) {
            add<3>({unknown, unknown + block_, unknown + 2 * block_}, {1, -2, 1}, 0,
                   smoothness.acceleration / square(problem_.dt));
        }
    }

    void add_pelvis(int knot) {
        const PelvisKnot& wish = problem_.pelvis[knot];
        for (int axis = 0; axis < 3; ++axis) {
            const bool vertical = axis == 1;
            const bool held = wish.held || (problem_.keeps_path && !vertical);
            const double free_weight = vertical ? sink_weight : path_weight * wish.path_weight;
            add_value(index(0, knot) + axis, 0, held ? held_weight : free_weight);
            add_smoothness(index(0, knot) + axis, knot, wish.velocity[axis],
                           vertical ? pelvis_height_smoothness : pelvis_smoothness);
        }
    }

    void add_toe(int leg, int knot) {
        const LegKnot& wish = problem_.legs[leg][knot];
        const int toe = index(leg + 1, knot);
        for (int axis = 0; axis < 3; ++axis) {
            const bool vertical = axis == 1;
            add<2>({index(0, knot) + axis, toe + axis}, {-1, 1}, 0, pose_weight);
            add_smoothness(
                toe + axis, knot, problem_.pelvis[knot].velocity[axis],
                vertical ? toe_height_smoothness
                         : Smoothness{toe_smoothness.velocity, problem_.toe_stiffness * toe_smoothness.acceleration});
            if (knot + 1 < knots_ && !vertical) {
                add_velocity(toe + axis, wish.velocity[axis], wish.velocity_weight);
            }
            if (wish.held) {
                add_value(toe + axis, 0, held_weight);
            }
        }
        add_value(toe + 1, wish.height.value, wish.height.weight);
        if (lengths_[leg][knot].sinks) {
            add_value(toe + 1, wish.lowest, bound_weight);
        }
    }

    void linearise(int leg, int knot, bool first) {
        const LegKnot& wish = problem_.legs[leg][knot];
        LengthConstraint& length = lengths_[leg][knot];
        const Vec3 toe = offset(leg + 1, knot);
        const Vec3 span = wish.span + toe - offset(0, knot);
        length.direction = unit_or(span, -Vec3::UnitY());
        length.constant = length.direction.dot(wish.span) - wish.length;
        if (first) {
            length.weight = problem_.knee_weight / std::sqrt((wish.slack + least_slack) / usual_slack);
            return;
        }
        length.overreaches =
            length.overreaches || length.direction.dot(span) - wish.length > wish.slack / 2 + converged;
        length.sinks = length.sinks || toe.y() < wish.lowest - converged;
    }

    void add_knee(int leg, int knot) {
        const LengthConstraint& now = lengths_[leg][knot];
        const int p = index(0, knot);
        const int t = index(leg + 1, knot);
        const Vec3& u = now.direction;
        const std::array indices{p, p + 1, p + 2, t, t + 1, t + 2};
        const std::array factors{-u.x(), -u.y(), -u.z(), u.x(), u.y(), u.z()};
        add(indices, factors, -now.constant, now.weight);
        if (now.overreaches) {
            add(indices, factors, problem_.legs[leg][knot].slack / 2 - now.constant, bound_weight);
        }
        if (knot == 0) {
            return;
        }
        const LengthConstraint& before = lengths_[leg][knot - 1];
        std::array<int, 2 * indices.size()> both_indices{};
        std::array<double, both_indices.size()> both_factors{};
        for (std::size_t i = 0; i < indices.size(); ++i) {
            both_indices[i] = indices[i] - block_;
            both_factors[i] =
                i < 3 ? before.direction[static_cast<int>(i)] : -before.direction[static_cast<int>(i - 3)];
            both_indices[indices.size() + i] = indices[i];
            both_factors[indices.size() + i] = factors[i];
        }
        add(both_indices, both_factors, before.constant - now.constant,
            knee_time * (before.weight + now.weight) / 2 / problem_.dt);
    }

    const CoupledProblem& problem_;
    int knots_;
    int block_;
    BandSystem system_;
    Signal offsets_;
    std::vector<std::vector<LengthConstraint>> lengths_;
};

}  // namespace

std::vector<Path> solve_coupled(const CoupledProblem& problem) {
    Equations equations(problem);
    for (int round = 0; round < most_rounds; ++round) {
        if (equations.improve(round == 0) < converged && round > 0) {
            break;
        }
    }
    return tabulate<Path>(1 + count(problem.legs), [&](int point) {
        return tabulate<Vec3>(count(problem.pelvis), [&](int knot) { return equations.offset(point, knot); });
    });
}

}  // namespace footplant
