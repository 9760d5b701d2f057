#pragma once

#include <type_traits>
#include <vector>

#include "footplant/core/motion/signal.h"

namespace footplant {

/// The curve that best meets targets for its samples and their differences, by least squares, in linear time.
/// `Value` is double or Vec3. Every weight multiplies a squared error.
template <typename Value>
class CurveFit {
public:
    explicit CurveFit(int size) : size_(size), rows_(size + 2), sums_(size + 2, zero()) {}

    void add_value(int i, const Value& value, double weight) {
        rows_[i].diagonal += weight;
        sums_[i] += weight * value;
    }

    /// A target of `step` for sample `i + 1` less sample `i`.
    void add_difference(int i, const Value& step, double weight) {
        add_value(i, -step, weight);
        add_value(i + 1, step, weight);
        rows_[i].next -= weight;
    }

    /// A target of zero for the second difference about sample `i`.
    void add_curvature(int i, double weight) {
        rows_[i - 1].diagonal += weight;
        rows_[i - 1].next -= 2 * weight;
        rows_[i - 1].after_next += weight;
        rows_[i].diagonal += 4 * weight;
        rows_[i].next -= 2 * weight;
        rows_[i + 1].diagonal += weight;
    }

    /// Penalises slope and curvature everywhere. Against values of weight 1, each penalty smooths over about
    /// the given number of samples.
    void add_smoothness(double level_over, double straight_over) {
        for (int i = 0; i + 1 < size_; ++i) {
            add_difference(i, zero(), square(level_over));
            if (i > 0) {
                add_curvature(i, square(square(straight_over)));
            }
        }
    }

    /// Uses up the targets. What none of them determines comes out as zero.
    [[nodiscard]] std::vector<Value> solve() && {
        constexpr double faint = 1e-9;
        for (int i = 0; i < size_; ++i) {
            Row& row = rows_[i];
            const double inverse = 1 / std::max(row.diagonal + faint, faint);
            const double next = row.next * inverse;
            const double after_next = row.after_next * inverse;
            rows_[i + 1].diagonal -= next * row.next;
            rows_[i + 1].next -= next * row.after_next;
            rows_[i + 2].diagonal -= after_next * row.after_next;
            sums_[i + 1] -= next * sums_[i];
            sums_[i + 2] -= after_next * sums_[i];
            sums_[i] *= inverse;
            row = {1, next, after_next};
        }
        for (int i = size_ - 1; i >= 0; --i) {
            sums_[i] -= rows_[i].next * sums_[i + 1] + rows_[i].after_next * sums_[i + 2];
        }
        sums_.resize(size_);
        return std::move(sums_);
    }

private:
    /// The upper half of a row of the normal equations.
    struct Row {
        double diagonal = 0;
        double next = 0;
        double after_next = 0;
    };

    static Value zero() {
        if constexpr (std::is_arithmetic_v<Value>) {
            return 0;
        } else {
            return Value::Zero();
        }
    }

    int size_;
    std::vector<Row> rows_;  // With two spare, as has `sums_`, so that the last rows need no special case.
    std::vector<Value> sums_;
};

/// The curve nearest to `values` that is level and straight over about so many samples.
template <typename Value>
[[nodiscard]] std::vector<Value> smoothed(const std::vector<Value>& values, double level_over, double straight_over) {
    CurveFit<Value> fit(count(values));
    fit.add_smoothness(level_over, straight_over);
    for (int i = 0; i < count(values); ++i) {
        fit.add_value(i, values[i], 1);
    }
    return std::move(fit).solve();
}

}  // namespace footplant
